set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installation, so the compiler finds its files the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(NARABI_SUPPORT_DIR lib/narabi)

option(NARABI_WERROR "Treat compiler warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${NARABI_WERROR}>:-Werror>)

# Assertions stay on: a failed one leaves a unit serial, which beats a wrong program.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O1)
endif()
