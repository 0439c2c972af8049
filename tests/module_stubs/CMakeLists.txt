add_executable(module_stubs_test module_stubs_test.cpp)
target_compile_definitions(module_stubs_test PRIVATE GFORTRAN="gfortran" FLANG="flang-new-19")
target_link_libraries(module_stubs_test PRIVATE narabi_module_stubs llvm_support GTest::gtest_main)
add_test(NAME module_stubs COMMAND module_stubs_test)
