find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(LIT lit.py PATHS ${LLVM_PREFIX}/build/utils/lit NO_DEFAULT_PATH REQUIRED)

# build/bin/narabi-lit tests/loops/one.f90 runs a single test.
configure_file(narabi-lit.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/narabi-lit @ONLY
               FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE)

foreach(suite cluster driver library loops)
  add_test(NAME lit.${suite} COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/narabi-lit ${PROJECT_SOURCE_DIR}/tests/${suite})
  set_tests_properties(lit.${suite} PROPERTIES RUN_SERIAL ON TIMEOUT 3600)
endforeach()
