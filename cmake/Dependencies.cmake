find_program(LLVM_CONFIG llvm-config-19 REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --prefix OUTPUT_VARIABLE LLVM_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(ZLIB REQUIRED)

# LLVM's and Flang's own CMake packages demand Clang and MLIR, so the archives are found one by one.
function(narabi_llvm_archives target)
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${LLVM_PREFIX}/include)
  foreach(name IN LISTS ARGN)
    find_library(ARCHIVE_${name} NAMES lib${name}.a PATHS ${LLVM_PREFIX}/lib NO_DEFAULT_PATH REQUIRED)
    target_link_libraries(${target} INTERFACE ${ARCHIVE_${name}})
  endforeach()
endfunction()

narabi_llvm_archives(llvm_support LLVMTargetParser LLVMSupport LLVMDemangle)
target_link_libraries(llvm_support INTERFACE ZLIB::ZLIB zstd)
target_link_options(llvm_support INTERFACE -Wl,--gc-sections)

narabi_llvm_archives(llvm_object LLVMObject LLVMTextAPI LLVMMCParser LLVMIRReader LLVMAsmParser LLVMMC
                     LLVMDebugInfoCodeView LLVMBitReader LLVMCore LLVMRemarks LLVMBinaryFormat LLVMBitstreamReader)
target_link_libraries(llvm_object INTERFACE llvm_support)

narabi_llvm_archives(flang FortranSemantics FortranEvaluate FortranParser FortranDecimal FortranCommon
                     LLVMFrontendOpenMP LLVMFrontendOpenACC)
target_link_libraries(flang INTERFACE llvm_support)
target_compile_definitions(flang INTERFACE FLANG_LITTLE_ENDIAN=1)

find_library(ISL_LIBRARY isl REQUIRED)
find_package(GTest REQUIRED)
