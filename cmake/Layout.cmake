# What narabi needs beside it at run time, laid out alike in the build tree and in an installation.
set(support ${PROJECT_BINARY_DIR}/${NARABI_SUPPORT_DIR})

set_target_properties(narabi-analyser PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${support})
add_dependencies(narabi narabi-analyser narabi_rt narabi_cluster)

if(NOT EXISTS ${LLVM_PREFIX}/include/flang/__fortran_builtins.mod)
  message(FATAL_ERROR "Flang's module files are missing from ${LLVM_PREFIX}/include/flang")
endif()
file(GLOB intrinsic_modules ${LLVM_PREFIX}/include/flang/*.mod)
file(COPY ${intrinsic_modules} DESTINATION ${support}/flang)

# narabi acts as whichever of these it is called as. GCC finds the steps through COMPILER_PATH, and
# `narabi exec` puts the shims on PATH.
file(MAKE_DIRECTORY ${support}/steps ${support}/shims)
foreach(link steps/f951 steps/collect2 steps/ld shims/gfortran shims/f95 shims/cc shims/c++)
  file(CREATE_LINK ../../../bin/narabi ${support}/${link} SYMBOLIC)
endforeach()

install(TARGETS narabi RUNTIME DESTINATION bin)
install(TARGETS narabi-analyser RUNTIME DESTINATION ${NARABI_SUPPORT_DIR})
install(DIRECTORY ${support}/flang ${support}/steps ${support}/shims DESTINATION ${NARABI_SUPPORT_DIR})
