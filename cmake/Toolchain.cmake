# Compiler and linker settings that every target shares.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1")
if(FEEDGAUGE_AGENTS_FOR) # They are stripped. The note is on a change of aarch64's calling convention in GCC 10.
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -Wno-psabi")
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections -fno-semantic-interposition)
# GCC 12 reports overlapping copies inside std::string that do not exist (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(FEEDGAUGE_WERROR)
  add_compile_options(-Werror)
endif()

# Paths relative to the checkout let a second clone reuse the cache.
find_program(CCACHE ccache)
if(CCACHE)
  set(ccache_settings CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1)
  if(FEEDGAUGE_AGENTS_FOR) # Each checkout has its own copy of the compiler.
    list(APPEND ccache_settings CCACHE_COMPILERCHECK=string:${FEEDGAUGE_AGENTS_FOR}-${CMAKE_CXX_COMPILER_VERSION})
  endif()
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env ${ccache_settings} ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD AND NOT FEEDGAUGE_AGENTS_FOR)
  add_link_options(-fuse-ld=mold)
endif()
