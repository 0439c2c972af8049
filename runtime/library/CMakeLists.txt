# The procedures of HPF_LIBRARY and HPF_LOCAL_LIBRARY. Like narabi_rt, it is linked without the C++ library.
add_library(narabi_hpf_library STATIC array.cpp call.cpp dummy.cpp functions.cpp inquiries.cpp local_routines.cpp
                                      scans.cpp scatters.cpp sorts.cpp)
target_link_libraries(narabi_hpf_library PRIVATE $<BUILD_INTERFACE:narabi_rt_options>)
set_target_properties(narabi_hpf_library PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${NARABI_SUPPORT_DIR})
install(TARGETS narabi_hpf_library ARCHIVE DESTINATION ${NARABI_SUPPORT_DIR})
add_dependencies(narabi_rt narabi_hpf_library)
