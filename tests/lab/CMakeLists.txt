pkg_check_modules(fuse3 REQUIRED IMPORTED_TARGET fuse3>=3.12)
find_library(pam_LIBRARY pam REQUIRED)

add_executable(feedgauge-appliance appliance/main.cpp appliance/operations.cpp appliance/rules.cpp)
target_compile_definitions(feedgauge-appliance PRIVATE FUSE_USE_VERSION=312)
target_link_libraries(feedgauge-appliance PRIVATE fg_lab_behaviour PkgConfig::fuse3)

add_library(fg_lab_behaviour STATIC behaviour.cpp requests.cpp)
target_link_libraries(fg_lab_behaviour PUBLIC fg_measure)

add_library(pam_question MODULE pam_question.cpp)
set_target_properties(pam_question PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(pam_question PRIVATE ${pam_LIBRARY})

add_library(fg_lab_wiring STATIC wiring.cpp)
target_link_libraries(fg_lab_wiring PUBLIC fg_measure)
add_executable(lab-plumber plumber_main.cpp)
target_link_libraries(lab-plumber PRIVATE fg_lab_wiring)

# It has no Qt, so that benchmarks can use it too.
add_library(fg_lab STATIC appliance.cpp files.cpp loop_device.cpp loopback.cpp network.cpp process.cpp s3_server.cpp
  scripted_http.cpp slurm.cpp sshd.cpp)
target_compile_definitions(fg_lab PRIVATE FEEDGAUGE_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(fg_lab PUBLIC fg_lab_behaviour fg_lab_wiring)
add_dependencies(fg_lab feedgauge-appliance lab-plumber pam_question)
add_dependencies(fg_lab feedgauge-agent feedgauge-agent-dynamic)

add_executable(feedgauge-cluster cluster_main.cpp)
target_link_libraries(feedgauge-cluster PRIVATE fg_lab)

add_library(fg_lab_guest_socket STATIC guest/socket.cpp)
target_link_libraries(fg_lab_guest_socket PUBLIC fg_measure)
add_executable(lab-door guest/door_main.cpp)
target_link_libraries(lab-door PRIVATE fg_lab_guest_socket)
foreach(script fabrics init nfs pack)
  configure_file(guest/${script}.sh ${PROJECT_BINARY_DIR}/tests/guest/${script}.sh COPYONLY)
endforeach()
add_library(fg_lab_guest STATIC guest.cpp)
target_compile_definitions(fg_lab_guest PRIVATE FEEDGAUGE_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(fg_lab_guest PUBLIC fg_lab PRIVATE fg_lab_guest_socket)
add_dependencies(fg_lab_guest lab-door)
add_executable(feedgauge-guest guest_main.cpp)
target_link_libraries(feedgauge-guest PRIVATE fg_lab_guest)

add_library(fg_lab_workbench STATIC cluster_answers.cpp known_answers.cpp workbench.cpp)
target_link_libraries(fg_lab_workbench PUBLIC fg_lab nlohmann_json::nlohmann_json PRIVATE fg_store)
add_dependencies(fg_lab_workbench feedgauge feedgauge-cluster)
# Implicit conversions of JSON values make Qt Test's comparisons ambiguous.
target_compile_definitions(fg_lab_workbench PUBLIC JSON_USE_IMPLICIT_CONVERSIONS=0)

add_library(fg_lab_generated STATIC generated.cpp generated_telemetry.cpp made_up_latency.cpp)
target_link_libraries(fg_lab_generated PUBLIC fg_store)
add_executable(feedgauge-generate generate_main.cpp)
target_link_libraries(feedgauge-generate PRIVATE fg_lab_generated)
