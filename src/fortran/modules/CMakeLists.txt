add_library(narabi_module_stubs STATIC
  constants.cpp declarations.cpp entities.cpp gfortran_module.cpp intrinsic_modules.cpp module_stubs.cpp
  sexpr.cpp shared_module.cpp stub.cpp)
target_include_directories(narabi_module_stubs PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(narabi_module_stubs PRIVATE llvm_support)
