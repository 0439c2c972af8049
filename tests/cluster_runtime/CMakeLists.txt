add_library(cluster_runtime_tests STATIC cases_test.cpp main.cpp model.cpp random_test.cpp transport_test.cpp)
target_compile_options(cluster_runtime_tests PRIVATE -fPIC -fno-strict-aliasing)
target_link_libraries(cluster_runtime_tests PRIVATE narabi_cluster)

set(support ${PROJECT_BINARY_DIR}/${NARABI_SUPPORT_DIR})
set(launch OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
           OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1
           OMPI_MCA_btl=self,vader NARABI_MESSAGES=1)
set(seed 0)
foreach(mpi openmpi mpich)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/cluster_runtime.${mpi})
  add_custom_command(
    OUTPUT ${program}
    COMMAND mpicc.${mpi} -O2 -Wall -Wextra -Werror ${support}/transport.c $<TARGET_FILE:cluster_runtime_tests>
            $<TARGET_FILE:narabi_cluster> @${support}/cluster_link_flags -lstdc++ -lm -o ${program}
    DEPENDS cluster_runtime_tests narabi_cluster ${support}/transport.c ${support}/cluster_link_flags)
  add_custom_target(cluster_runtime_${mpi} ALL DEPENDS ${program})

  foreach(run 1_on 2_on 2_off 3_on 3_off 4_on 4_off 7_on 7_off 2_off_fusion 3_on_fusion 2_off_reuse)
    string(REPLACE _ ";" settings ${run})
    list(POP_FRONT settings ranks window without)
    # Each run has its own programs. Their arrays are too small for strips, unless those are asked for.
    math(EXPR seed "${seed} + 1000")
    math(EXPR strips "${seed} / 1000 % 3 * 2")
    add_test(NAME cluster_runtime_${mpi}_${run} COMMAND timeout 100 mpirun.${mpi} -n ${ranks} ${program} ${seed} 25)
    # The counts are printed only if every rank gets to the end.
    set_tests_properties(
      cluster_runtime_${mpi}_${run}
      PROPERTIES ENVIRONMENT "${launch};NARABI_SHARED_WINDOW=${window};NARABI_STRIPS=${strips};NARABI_RUN_WITHOUT=${without}"
                 PASS_REGULAR_EXPRESSION "narabi: [0-9]+ messages, [0-9]+ bytes, [0-9]+ collectives")
  endforeach()
endforeach()

add_test(NAME cluster_runtime_unknown_saving COMMAND timeout 100 mpirun.mpich -n 2 ${program} 0 0)
set_tests_properties(cluster_runtime_unknown_saving PROPERTIES ENVIRONMENT NARABI_RUN_WITHOUT=reuse,fusoin
                                                               PASS_REGULAR_EXPRESSION "NARABI_RUN_WITHOUT names 'fusoin'")
