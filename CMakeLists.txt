cmake_minimum_required(VERSION 3.25)
project(feedgauge VERSION 0.1.0 LANGUAGES CXX)

option(FEEDGAUGE_WERROR "Treat compiler warnings as errors" OFF)
option(FEEDGAUGE_TESTS "Build the tests, the lab and the benchmarks" ON)

include(cmake/Toolchain.cmake)
include(cmake/Libraries.cmake)
include(cmake/Layers.cmake)

# The layers, from the bottom up. Each may use only what it names here.
feedgauge_layer(measure core/measure)
feedgauge_layer(settings core/settings USES measure)
feedgauge_layer(terms core/terms USES settings)
feedgauge_layer(record core/record USES settings)
feedgauge_layer(wire core/wire USES record PRIVATE nlohmann_json::nlohmann_json)
feedgauge_layer(exchange core/exchange USES record terms PRIVATE nlohmann_json::nlohmann_json yaml-cpp ZLIB::ZLIB)

feedgauge_layer(workloads workloads USES settings)
feedgauge_layer(agents agents USES workloads wire PRIVATE uring nvme nlohmann_json::nlohmann_json)

feedgauge_layer(plan core/plan USES terms exchange PRIVATE tomlplusplus::tomlplusplus yaml-cpp)
include(cmake/Presets.cmake)
feedgauge_layer(remote core/remote USES wire PRIVATE ssh)
feedgauge_layer(store core/store USES record terms PRIVATE SQLite::SQLite3 PkgConfig::zstd OpenSSL::Crypto)
feedgauge_layer(analysis core/analysis USES record terms PRIVATE Boost::headers)
feedgauge_layer(conduct core/conduct USES plan remote store PRIVATE PkgConfig::microhttpd)
feedgauge_layer(query core/query USES store analysis)
feedgauge_layer(decision core/decision USES query)
feedgauge_layer(transfer core/transfer USES exchange plan decision PRIVATE PkgConfig::minizip)
feedgauge_layer(report core/report USES decision PRIVATE PkgConfig::minizip)

feedgauge_layer(plots plots QT USES record terms PUBLIC Qt6::Widgets PRIVATE Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)
feedgauge_layer(print app/report QT USES report plots PRIVATE Qt6::Svg PkgConfig::xlsxwriter PkgConfig::minizip)
feedgauge_layer(window app/window QT USES conduct print transfer)
feedgauge_layer(cli app/cli USES conduct report transfer PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# None of these is on a hot path, and the agent is uploaded to every node.
file(GLOB_RECURSE cold_sources CONFIGURE_DEPENDS agents/commands/*.cpp agents/faults/*.cpp agents/link/*.cpp agents/probes/*.cpp
     agents/peers/*.cpp agents/session/*.cpp agents/telemetry/*.cpp core/wire/json_codec.cpp core/measure/fmt_runtime.cpp)
list(APPEND cold_sources agents/engines/choice.cpp agents/load/ceiling.cpp agents/load/crew.cpp agents/load/load.cpp
     core/measure/units.cpp core/wire/watch_codec.cpp workloads/script_check.cpp)
foreach(name device device_dataset folder_dataset manifest storage_error workspace)
  list(APPEND cold_sources agents/data/${name}.cpp)
endforeach()
foreach(name block checkpoint command common metadata notations serving trace training web_address workload_settings)
  list(APPEND cold_sources core/settings/${name}.cpp)
endforeach()
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -Os)
set_source_files_properties(core/measure/version.cpp PROPERTIES COMPILE_DEFINITIONS FEEDGAUGE_VERSION="${PROJECT_VERSION}")

add_executable(feedgauge-agent agents/main.cpp)
target_link_libraries(feedgauge-agent PRIVATE fg_agents)
# The C++ library's last words need a demangler of 50 kB, and nobody hears an agent's.
target_link_options(feedgauge-agent PRIVATE -static -s LINKER:--gc-sections
                    LINKER:--defsym,_ZN9__gnu_cxx27__verbose_terminate_handlerEv=abort)
# Both leave less than mold does, and gold also folds equal functions.
find_program(GOLD ld.gold)
if(GOLD)
  target_link_options(feedgauge-agent PRIVATE -fuse-ld=gold LINKER:--icf=safe,-O2)
else()
  target_link_options(feedgauge-agent PRIVATE -fuse-ld=bfd LINKER:-O1,-z,noseparate-code)
endif()

# The same, and what loads NVML, CUDA, cuFile and libcurl. Only its main file leads to those parts of the layer.
add_executable(feedgauge-agent-dynamic agents/loaded/main.cpp)
target_link_libraries(feedgauge-agent-dynamic PRIVATE fg_agents ${CMAKE_DL_LIBS})
target_link_options(feedgauge-agent-dynamic PRIVATE -static-libstdc++ -static-libgcc -s
                    LINKER:--gc-sections,--exclude-libs,ALL)

add_executable(feedgauge app/main.cpp)
target_link_libraries(feedgauge PRIVATE fg_cli fg_window)
add_dependencies(feedgauge feedgauge-agent feedgauge-agent-dynamic)

if(FEEDGAUGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
