#include "core/exchange/source_file.h"

#include "core/exchange/unpacking.h"

#include <algorithm>

namespace fg {

void SourceFile::refuse(std::size_t line, std::string_view problem) const
{
    refuseSource(path, line, problem);
}

std::size_t SourceFile::lineOf(std::string_view part) const
{
    return 1 + static_cast<std::size_t>(std::count(std::string_view(text).begin(), part.begin(), '\n'));
}

SourceFile sourceFrom(std::filesystem::path path, std::string bytes)
{
    std::string text;
    SourceDecoder decoder(path, largestSource, [rest = std::string_view(bytes)]() mutable {
        const std::string_view piece = rest.substr(0, mib);
        rest.remove_prefix(piece.size());
        return piece;
    });
    for (std::string_view piece = decoder.next(); !piece.empty(); piece = decoder.next()) {
        text.append(piece);
    }
    return {std::move(path), withPlainSpacing(withoutEscapeCodes(text)), std::move(bytes)};
}

SourceFile readSource(const std::filesystem::path& path)
{
    SourceReader reader(path, largestSource);
    std::string bytes;
    for (std::string_view piece = reader.next(); !piece.empty(); piece = reader.next()) {
        bytes.append(piece);
    }
    return sourceFrom(path, std::move(bytes));
}

} // namespace fg
