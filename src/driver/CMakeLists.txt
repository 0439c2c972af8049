add_library(narabi_pipeline STATIC cluster_passes.cpp pipeline.cpp)
target_link_libraries(narabi_pipeline PUBLIC narabi_emit narabi_distribute narabi_flang)

add_library(narabi_driver STATIC
  analysis.cpp arguments.cpp back_end.cpp cache.cpp capture.cpp commands.cpp compile_step.cpp emit.cpp
  explain_command.cpp files.cpp flag_policy.cpp hpf_ilen.cpp hpf_library.cpp hpf_source.cpp hpf_syntax.cpp
  installation.cpp link_line.cpp link_step.cpp module_scan.cpp mpi_library.cpp object_file.cpp options.cpp packing.cpp process.cpp program.cpp
  rebuild.cpp recompile.cpp runtime_line.cpp source_text.cpp statements.cpp supervisor.cpp)
# Inspection ahead of time.
target_sources(narabi_driver PRIVATE inspect_command.cpp plan_file.cpp)
# Repairs for the dialect of old HPF compilers.
target_sources(narabi_driver PRIVATE declaration.cpp edits.cpp extrinsic_marks.cpp large_data.cpp letters.cpp
                                     old_dialect.cpp other_files.cpp repairs.cpp scopes.cpp)
target_include_directories(narabi_driver PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(narabi_driver PUBLIC narabi_hpf narabi_report llvm_object)

add_executable(narabi-analyser analyser_main.cpp)
target_link_libraries(narabi-analyser PRIVATE narabi_driver narabi_pipeline)

add_executable(narabi main.cpp)
target_link_libraries(narabi PRIVATE narabi_driver)
target_compile_definitions(narabi PRIVATE NARABI_VERSION="${PROJECT_VERSION}")
# One build step starts narabi several times, and loading shared libraries would double the cost.
target_link_options(narabi PRIVATE -static-libstdc++ -static-libgcc)
