# gfortran links this archive into users' programs, so it may need only libc, libm, libgomp and libgfortran.
add_library(narabi_rt_options INTERFACE)
target_include_directories(narabi_rt_options INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(
  narabi_rt_options
  INTERFACE -O2 -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections -fno-exceptions -fno-rtti
            -fno-fast-math -ffp-contract=off -fwrapv -fno-strict-aliasing)

find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

add_library(narabi_rt STATIC chain.cpp copies.cpp cpu.cpp large_data.cpp number_of_processors.cpp overlap.cpp
                             processor_count.cpp team/cores.cpp team/run.cpp team/team.cpp team/threads.cpp)
target_link_libraries(narabi_rt PRIVATE $<BUILD_INTERFACE:narabi_rt_options>)
target_include_directories(narabi_rt INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(narabi_rt PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${NARABI_SUPPORT_DIR})
install(TARGETS narabi_rt ARCHIVE DESTINATION ${NARABI_SUPPORT_DIR})
configure_file(large_data.ld ${PROJECT_BINARY_DIR}/${NARABI_SUPPORT_DIR}/large_data.ld COPYONLY)
install(FILES large_data.ld DESTINATION ${NARABI_SUPPORT_DIR})

# Compiles the scans into the namespace narabi::<name>. Highway's own dispatch would need its library.
function(narabi_scan_target name)
  add_library(narabi_rt_${name} OBJECT scan/affine.cpp scan/compress.cpp scan/linear.cpp scan/operation.cpp
                                       scan/pair.cpp)
  target_link_libraries(narabi_rt_${name} PRIVATE narabi_rt_options)
  target_include_directories(narabi_rt_${name} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
  target_compile_definitions(narabi_rt_${name} PRIVATE NARABI_TARGET=${name} HWY_COMPILE_ONLY_STATIC)
  target_compile_options(narabi_rt_${name} PRIVATE ${ARGN})
  target_sources(narabi_rt PRIVATE $<TARGET_OBJECTS:narabi_rt_${name}>)
endfunction()

narabi_scan_target(baseline -DNARABI_ENTRY_POINTS)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  narabi_scan_target(avx2 -march=x86-64-v3 -DHWY_DISABLE_PCLMUL_AES)
endif()

add_subdirectory(cluster)
add_subdirectory(library)
