# Everything that the programs need from the system. The tests look for their own in tests/.
find_package(Threads REQUIRED)

# The agent is static, so these are linked from their archives.
foreach(name nvme uring)
  find_library(${name}_ARCHIVE lib${name}.a REQUIRED)
  add_library(${name} STATIC IMPORTED)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION ${${name}_ARCHIVE})
endforeach()
if(FEEDGAUGE_AGENTS_FOR)
  # All else that the agents use is headers, which cmake/PackagedAgents.cmake has put in reach.
  add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
  return()
endif()

find_package(PkgConfig REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED) # Headers only: see core/measure/fmt_runtime.cpp.
find_package(libssh REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg)
find_package(QCustomPlotQt6 REQUIRED)
pkg_check_modules(xxhash REQUIRED libxxhash) # Headers only: see core/measure/hash.cpp.
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET xlsxwriter)
