add_library(narabi_report STATIC json.cpp summary.cpp text.cpp)
target_link_libraries(narabi_report PUBLIC llvm_support)
