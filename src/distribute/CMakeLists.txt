add_library(narabi_distribute STATIC nest.cpp partition.cpp planner.cpp request.cpp rewrites.cpp shared_nest.cpp)
target_include_directories(narabi_distribute PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(narabi_distribute PUBLIC narabi_optimize)
