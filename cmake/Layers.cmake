# The moc of Qt 6.4 cannot parse libstdc++ when <filesystem> comes before any Qt header, and has no need to.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_FILESYSTEM -D_GLIBCXX_CONCEPTS)

# feedgauge_layer(NAME FOLDER [QT] [USES layer...] [PUBLIC library...] [PRIVATE library...])
# Makes the library fg_NAME from every source under FOLDER but main.cpp.
function(feedgauge_layer name folder)
  cmake_parse_arguments(arg "QT" "" "USES;PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h ${folder}/*.qrc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM arg_USES PREPEND fg_)

  add_library(fg_${name} STATIC ${sources})
  target_include_directories(fg_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(fg_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} Threads::Threads PRIVATE ${arg_PRIVATE})
  if(arg_QT)
    set_target_properties(fg_${name} PROPERTIES AUTOMOC ON AUTORCC ON)
  endif()
endfunction()
