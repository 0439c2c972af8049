# Wrappers around libgfortran, which make I/O and the outside world behave as in the serial program.
target_sources(
  narabi_cluster
  PRIVATE asynchronous.cpp defined_io.cpp dry_run.cpp elements.cpp ending.cpp intrinsics.cpp items.cpp
          local_io.cpp namelist.cpp openmp_clock.cpp random.cpp results.cpp spread.cpp start.cpp
          transfers.cpp units.cpp)

configure_file(link_flags ${support}/outside_link_flags COPYONLY)
install(FILES ${support}/outside_link_flags DESTINATION ${NARABI_SUPPORT_DIR})
