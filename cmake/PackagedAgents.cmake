# With FEEDGAUGE_AGENTS_FOR, only the agents are built, for a package. scripts/agents.sh fetches what this names.
# It is read before project(), since it chooses the compiler.
set(tools ${CMAKE_CURRENT_SOURCE_DIR}/build/tools)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${FEEDGAUGE_AGENTS_FOR})
if(FEEDGAUGE_AGENTS_FOR STREQUAL "x86_64")
  # conda-forge's compiler, which comes with glibc 2.28.
  set(CMAKE_CXX_COMPILER ${tools}/portable-x86_64/bin/x86_64-conda-linux-gnu-g++)
  # Its own specs would put its folder into every program's RPATH. The built-in ones do not.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -dumpspecs OUTPUT_FILE ${CMAKE_BINARY_DIR}/built-in.specs
                  COMMAND_ERROR_IS_FATAL ANY)
  add_link_options(-specs=${CMAKE_BINARY_DIR}/built-in.specs)
else()
  set(CMAKE_CXX_COMPILER ${FEEDGAUGE_AGENTS_FOR}-linux-gnu-g++)
endif()

# Debian's headers and archives for that machine, unpacked, so that none of this machine's C library comes along.
set(unpacked ${tools}/libraries-${FEEDGAUGE_AGENTS_FOR}/usr)
include_directories(SYSTEM ${unpacked}/include ${unpacked}/include/${FEEDGAUGE_AGENTS_FOR}-linux-gnu)
set(CMAKE_LIBRARY_PATH ${unpacked}/lib/${FEEDGAUGE_AGENTS_FOR}-linux-gnu)
