#include "core/exchange/source_file.h"

#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

void SourceFile::refuse(std::size_t line, std::string_view problem) const
{
    throw BadInput(
        printable(fmt::format("{}{}: {}", path.string(), line == 0 ? "" : fmt::format(":{}", line), problem)));
}

std::size_t SourceFile::lineOf(std::string_view part) const
{
    return 1 + static_cast<std::size_t>(std::count(text.data(), part.data(), '\n'));
}

} // namespace fg
