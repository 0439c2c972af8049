add_library(narabi_emit STATIC call_site.cpp routines.cpp splice.cpp splicer.cpp user_scope.cpp writer.cpp)
target_link_libraries(narabi_emit PUBLIC narabi_ir)
