add_subdirectory(hpf)
add_subdirectory(modules)

add_library(narabi_fortran STATIC arrays.cpp intrinsics.cpp library.cpp rearrangements.cpp
                                  reductions.cpp storing.cpp structure.cpp)
target_link_libraries(narabi_fortran PUBLIC narabi_ir)

# Only these files see Flang, whose headers need C++17 and are slow to compile.
add_library(narabi_flang STATIC flang/calls.cpp flang/local_calls.cpp flang/contents.cpp flang/expressions.cpp flang/front_end.cpp
                                flang/mappings.cpp flang/needs.cpp flang/transformational.cpp
                                flang/remaps.cpp flang/summaries.cpp flang/symbols.cpp flang/variables.cpp
                                flang/statements.cpp flang/where.cpp)
set_target_properties(narabi_flang PROPERTIES CXX_STANDARD 17)
target_link_libraries(narabi_flang PUBLIC narabi_fortran narabi_hpf narabi_module_stubs PRIVATE flang)
