add_library(narabi_hpf STATIC alignment.cpp axis_text.cpp call_graph.cpp cursor.cpp directives.cpp facts.cpp
                              lines.cpp loops.cpp mappings.cpp)
target_link_libraries(narabi_hpf PUBLIC narabi_ir)
