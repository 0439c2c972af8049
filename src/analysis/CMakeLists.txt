add_library(narabi_analysis STATIC conflict.cpp dataflow.cpp dependences.cpp folds.cpp iteration.cpp lattice.cpp
                                   linear.cpp liveness.cpp ranges.cpp signs.cpp)
target_link_libraries(narabi_analysis PUBLIC narabi_ir PRIVATE ${ISL_LIBRARY})
