add_library(narabi_ir STATIC build.cpp calls.cpp expr.cpp line_map.cpp polynomial.cpp print.cpp stmt.cpp traverse.cpp)
