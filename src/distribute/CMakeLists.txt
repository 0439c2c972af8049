add_library(narabi_distribute STATIC backlog.cpp combining.cpp description.cpp inspection.cpp inspector_code.cpp invariants.cpp
  local_call.cpp needs.cpp privates.cpp slice.cpp fixed_order.cpp nest.cpp own_part.cpp partition.cpp planner.cpp
                                     rank_scans.cpp request.cpp rewrites.cpp run_ahead.cpp shared_nest.cpp site.cpp
                                     trends.cpp)
target_include_directories(narabi_distribute PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(narabi_distribute PUBLIC narabi_optimize)
