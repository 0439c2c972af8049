cmake_minimum_required(VERSION 3.25)
project(narabi VERSION 0.1.0 LANGUAGES CXX)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(runtime)
add_subdirectory(src)
include(cmake/Layout.cmake)

enable_testing()
add_subdirectory(tests)
