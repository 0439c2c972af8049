add_library(narabi_distribute STATIC backlog.cpp fixed_order.cpp nest.cpp own_part.cpp partition.cpp planner.cpp
                                     rank_scans.cpp request.cpp rewrites.cpp run_ahead.cpp shared_nest.cpp site.cpp
                                     trends.cpp)
target_include_directories(narabi_distribute PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(narabi_distribute PUBLIC narabi_optimize)
