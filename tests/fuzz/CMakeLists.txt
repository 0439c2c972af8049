find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(fuzz ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tools/fuzz/fuzz.py
         --failures ${PROJECT_BINARY_DIR}/fuzz-failures)

# The generated programs are valid, and the comparison tolerates honest reordering.
add_test(NAME fuzz_generator COMMAND ${fuzz} --seeds 3 --builds checked,reassociated)
