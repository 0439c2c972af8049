# The runtime for programs that run on several ranks. Building it needs no MPI.
add_library(
  narabi_cluster STATIC
  allocation.cpp axis.cpp balance.cpp box.cpp digest.cpp fetch.cpp grid.cpp inspector.cpp layout.cpp letters.cpp
  local_arguments.cpp local_parts.cpp lone_nest.cpp mappings.cpp nest.cpp overlap.cpp ownership.cpp passes.cpp patch.cpp pattern.cpp
  pattern_cache.cpp pieces.cpp pipeline.cpp places.cpp plan.cpp plan_cache.cpp recurring.cpp registry.cpp
  remarks.cpp routing.cpp savings.cpp scalars.cpp schedule.cpp section.cpp shared_loops.cpp span.cpp statements.cpp
  steering.cpp stored_plan.cpp world.cpp)
target_include_directories(narabi_cluster PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ..)
target_compile_options(narabi_cluster PRIVATE -O2 -fPIC -ffunction-sections -fdata-sections -fno-fast-math
                                              -fno-strict-aliasing -fno-semantic-interposition)

set(support ${PROJECT_BINARY_DIR}/${NARABI_SUPPORT_DIR})
set_target_properties(narabi_cluster PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${support})
install(TARGETS narabi_cluster ARCHIVE DESTINATION ${NARABI_SUPPORT_DIR})

# The driver needs these when it links a program.
configure_file(transport.c ${support}/transport.c COPYONLY)
configure_file(transport.h ${support}/transport.h COPYONLY)
configure_file(link_flags ${support}/cluster_link_flags COPYONLY)
install(FILES ${support}/transport.c ${support}/transport.h ${support}/cluster_link_flags
        DESTINATION ${NARABI_SUPPORT_DIR})

add_subdirectory(outside)
