find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(fuzz ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tools/fuzz/fuzz.py
         --failures ${PROJECT_BINARY_DIR}/fuzz-failures)

# The generated programs are valid, and the comparison tolerates honest reordering.
add_test(NAME fuzz_generator COMMAND ${fuzz} --seeds 3 --builds checked,reassociated)
add_test(NAME fuzz COMMAND ${fuzz} --narabi $<TARGET_FILE:narabi> --seeds 2-3 --cases 1-30
                           --builds strict-forced,reorder-forced --min-transformed 0.4)

add_test(NAME fuzz_mapped COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tools/fuzz/mapped.py
                                  --failures ${PROJECT_BINARY_DIR}/fuzz-failures --narabi $<TARGET_FILE:narabi>
                                  --seeds 2-3 --cases 1-12)
