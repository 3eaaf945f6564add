#pragma once

#include "core/query/views.h"

#include <algorithm>

// A view's lines and choices say in their names that they were imported.
namespace fg {

inline constexpr const char* importedMark = " (imported)";

inline bool areAllImported(std::span<const Series> lines)
{
    return !lines.empty() &&
           std::ranges::all_of(lines, [](const Series& line) { return line.name.ends_with(importedMark); });
}

/// Its mark may go on to name a run.
inline bool isAllImported(const Choice& choice)
{
    return choice.workload.find(" (imported") != std::string::npos;
}

inline bool hasMeasuredRuns(const Contents& contents)
{
    return std::ranges::any_of(contents.choices, [](const Choice& choice) { return !isAllImported(choice); });
}

} // namespace fg
