add_subdirectory(modules)
