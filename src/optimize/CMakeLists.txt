add_library(narabi_optimize STATIC
  across.cpp assertions.cpp cost.cpp eligibility.cpp evaluate.cpp fences.cpp lanes.cpp launch.cpp outline.cpp partials.cpp planner.cpp
  prepare.cpp reasons.cpp scans.cpp search.cpp stages.cpp storage.cpp strip.cpp triangular.cpp vectorise.cpp)
# Generated code calls the runtime, so it shares the runtime's constants.
target_include_directories(narabi_optimize PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(narabi_optimize PUBLIC narabi_analysis)
