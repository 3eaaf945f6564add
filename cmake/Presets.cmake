# Compiles resources/presets into the plan's layer, so that nothing depends on where the program is installed.
file(GLOB preset_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} resources/presets/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preset_files})

set(preset_rows "")
foreach(name ${preset_files})
  file(READ ${name} text)
  string(APPEND preset_rows "    {\"${name}\", R\"preset(${text})preset\"},\n")
endforeach()

file(CONFIGURE OUTPUT generated/preset_files.cpp @ONLY CONTENT [[
#include "core/plan/preset_files.h"

static constexpr fg::PresetFile files[] = {
@preset_rows@};

std::span<const fg::PresetFile> fg::presetFiles() { return files; }
]])
target_sources(fg_plan PRIVATE ${PROJECT_BINARY_DIR}/generated/preset_files.cpp)
