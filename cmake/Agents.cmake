# The two agents.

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
# glibc's own complaints bring all of wprintf along, in case that stderr has been made wide. An agent's never is.
target_link_options(feedgauge-agent PRIVATE LINKER:--defsym,__vfwprintf_internal=abort)
# Both leave less than mold does, and gold also folds equal functions.
# For aarch64, the static agent that gold links dies at its first exception.
find_program(GOLD ld.gold)
if(GOLD AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_link_options(feedgauge-agent PRIVATE -fuse-ld=gold LINKER:--icf=safe,-O2)
else()
  target_link_options(feedgauge-agent PRIVATE -fuse-ld=bfd LINKER:-O1,-z,noseparate-code)
endif()

# The same, and what loads NVML, CUDA, cuFile and libcurl. Only its main file leads to those parts of the layer.
add_executable(feedgauge-agent-dynamic agents/loaded/main.cpp)
target_link_libraries(feedgauge-agent-dynamic PRIVATE fg_agents ${CMAKE_DL_LIBS})
target_link_options(feedgauge-agent-dynamic PRIVATE -static-libstdc++ -static-libgcc -s
                    LINKER:--gc-sections,--exclude-libs,ALL)
