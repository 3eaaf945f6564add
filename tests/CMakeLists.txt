find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
# Qt would also compile the checkout's path into every test, which keeps a second clone from reusing ccache.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)

# feedgauge_tests(FOLDER LIBRARY...) makes one Qt Test program from each *_test.cpp in FOLDER.
function(feedgauge_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_compile_options(${name} PRIVATE -O0) # Tests compile three times as fast; the code under test is optimised.
    target_link_libraries(${name} PRIVATE ${ARGN} Qt6::Test rapidcheck)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
  endforeach()
endfunction()

feedgauge_tests(core/measure fg_measure)
feedgauge_tests(core/settings fg_settings)
feedgauge_tests(core/record fg_record)
feedgauge_tests(core/wire fg_wire)
feedgauge_tests(core/plan fg_plan)
target_compile_definitions(reference_test PRIVATE FEEDGAUGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME layers_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/layers_test.sh)

feedgauge_tests(core/store fg_store fg_lab fg_lab_generated SQLite::SQLite3)
target_compile_definitions(store_test PRIVATE FEEDGAUGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
feedgauge_tests(core/analysis fg_analysis)
feedgauge_tests(core/conduct fg_conduct fg_lab)
feedgauge_tests(core/query fg_query fg_lab fg_lab_generated)
feedgauge_tests(workloads fg_workloads)
feedgauge_tests(agents fg_agents fg_lab PkgConfig::zstd)

feedgauge_tests(plots fg_plots)

add_subdirectory(lab)
feedgauge_tests(lab fg_lab)
feedgauge_tests(core/remote fg_remote fg_lab)

add_executable(lying-agent app/cli/lying_agent.cpp)
target_link_libraries(lying-agent PRIVATE fg_wire)
feedgauge_tests(app/cli fg_lab_workbench fg_lab_generated)
add_dependencies(faults_test lying-agent)
add_dependencies(flush_test lying-agent)
target_link_libraries(in_flight_test PRIVATE SQLite::SQLite3)
target_link_libraries(block_requests_test PRIVATE PkgConfig::zstd)
feedgauge_tests(app/window fg_window fg_lab fg_lab_generated)
target_link_libraries(checkpoint_burst_test PRIVATE fg_lab_workbench)
add_dependencies(display_test feedgauge)

file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(feedgauge-bench ${bench_sources})
target_link_libraries(feedgauge-bench PRIVATE fg_lab_workbench fg_lab_generated uring)
