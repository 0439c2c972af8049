include_directories(${CMAKE_CURRENT_SOURCE_DIR})

foreach(folder ir fortran analysis optimize distribute emit report driver)
  add_subdirectory(${folder})
endforeach()
