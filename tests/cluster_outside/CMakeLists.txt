add_library(cluster_outside_probe STATIC probe.cpp)
target_compile_options(cluster_outside_probe PRIVATE -fPIC)
target_link_libraries(cluster_outside_probe PRIVATE narabi_cluster)

foreach(mpi openmpi mpich)
  add_test(NAME cluster_outside_${mpi}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.py ${PROJECT_BINARY_DIR}/${NARABI_SUPPORT_DIR}
                   $<TARGET_FILE:cluster_outside_probe> ${mpi})
  set_tests_properties(cluster_outside_${mpi} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
