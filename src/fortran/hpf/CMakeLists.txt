add_library(narabi_hpf STATIC alignment.cpp cursor.cpp directives.cpp lines.cpp loops.cpp mappings.cpp)
target_link_libraries(narabi_hpf PUBLIC narabi_ir)
