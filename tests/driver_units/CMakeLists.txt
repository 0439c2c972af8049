add_executable(driver_tests flag_policy_test.cpp module_scan_test.cpp packing_test.cpp report_test.cpp
                            source_text_test.cpp)
target_include_directories(driver_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(driver_tests PRIVATE narabi_driver GTest::gtest_main)
add_test(NAME driver COMMAND driver_tests)
