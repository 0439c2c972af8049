add_executable(runtime_tests accuracy_test.cpp compress_test.cpp cores_test.cpp recurrence.cpp scan_test.cpp
                             team_test.cpp)
target_compile_options(runtime_tests PRIVATE -fwrapv -ffp-contract=off)
target_link_libraries(runtime_tests PRIVATE narabi_rt gomp GTest::gtest_main)

add_test(NAME runtime COMMAND runtime_tests)
add_test(NAME runtime_baseline COMMAND runtime_tests)
set_tests_properties(runtime_baseline PROPERTIES ENVIRONMENT NARABI_VECTOR_LEVEL=1)

# Linking the whole archive with nothing else shows that it needs no more than gfortran supplies. The wrapper
# of SELECTED_INT_KIND is linked only into cluster programs, which have narabi::cluster::jobSize.
add_test(NAME runtime_dependencies
         COMMAND ${CMAKE_CXX_COMPILER} -nostdlib -Wl,--entry=0,--defsym=__dso_handle=0
                 -T ${PROJECT_SOURCE_DIR}/runtime/large_data.ld
                 -Wl,--wrap=_gfortran_selected_int_kind,--defsym=_ZN6narabi7cluster7jobSizeEv=0
                 -Wl,--whole-archive $<TARGET_FILE:narabi_rt> -Wl,--no-whole-archive
                 -lgfortran -lgomp -lm -lc -o whole)
