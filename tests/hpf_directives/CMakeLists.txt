add_executable(hpf_tests directives_test.cpp)
target_include_directories(hpf_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(hpf_tests PRIVATE narabi_hpf GTest::gtest_main)
add_test(NAME hpf_directives COMMAND hpf_tests)
