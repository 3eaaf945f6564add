# Imitations of NVIDIA's libraries, which tests put on the library path. Nothing here is installed.
# A folder named like libcuda.so.1 gives build/tests/stand_ins/libcuda/libcuda.so.1, so a test can leave one out.
add_custom_target(stand-ins ALL)
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} lib*.so.*)
foreach(folder ${folders})
  string(REGEX MATCH "^lib(.+)\\.so\\.([0-9]+)$" matched ${folder})
  set(name ${CMAKE_MATCH_1})
  set(version ${CMAKE_MATCH_2})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(stand-in-${name} SHARED ${sources})
  target_include_directories(stand-in-${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(stand-in-${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(stand-in-${name} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lib${name})
  add_dependencies(stand-ins stand-in-${name})
endforeach()

# Compiling these is the check: they hold our declarations against NVIDIA's headers.
set(nvidia_headers ${PROJECT_SOURCE_DIR}/build/tools/nvidia/targets/x86_64-linux/include)
file(GLOB found_headers CONFIGURE_DEPENDS ${nvidia_headers}/cufile.h)
file(GLOB checks CONFIGURE_DEPENDS header_checks/*.cpp)
if(found_headers)
  add_library(nvidia-header-checks OBJECT ${checks})
  target_include_directories(nvidia-header-checks PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(nvidia-header-checks SYSTEM PRIVATE ${nvidia_headers})
endif()
add_test(NAME nvidia_headers_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/header_checks/wrong_declarations.sh
         ${CMAKE_CXX_COMPILER} ${nvidia_headers})
set_tests_properties(nvidia_headers_test PROPERTIES SKIP_RETURN_CODE 77)
