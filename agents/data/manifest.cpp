#include "agents/data/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace fg {

std::string datasetName(DatasetShape shape)
{
    const auto [compression, deduplication] = shape.reducibility;
    return fmt::format("dataset-{}x{}{}{}", shape.files, shape.fileSize.count,
                       shape.deviation.count == 0 ? "" : fmt::format("-s{}", shape.deviation.count),
                       shape.reducibility == Reducibility{} ? "" : fmt::format("-c{}-d{}", compression, deduplication));
}

std::string Manifest::text() const
{
    return fmt::format(
        "feedgauge dataset 3\nfiles {}\nfile_bytes {}\ndeviation {}\ncompression {}\ndeduplication {}\nkey {}\n",
        shape.files, shape.fileSize.count, shape.deviation.count, shape.reducibility.compression,
        shape.reducibility.deduplication, key);
}

std::optional<Manifest> Manifest::parse(std::string_view text)
{
    Manifest manifest;
    DatasetShape& shape = manifest.shape;
    std::size_t at = text.find('\n');
    for (std::uint64_t* number : {&shape.files, &shape.fileSize.count, &shape.deviation.count,
                                  &shape.reducibility.compression, &shape.reducibility.deduplication, &manifest.key}) {
        at = std::min(text.find(' ', at), text.size() - 1) + 1;
        std::from_chars(text.data() + at, text.data() + text.size(), *number);
    }
    // Whatever was misread, missing or cut short shows here.
    return text.starts_with(manifest.text()) ? std::optional(manifest) : std::nullopt;
}

std::string Unfinished::text() const
{
    return fmt::format("written {}\n{}", pieces, manifest.text());
}

std::optional<Unfinished> Unfinished::parse(std::string_view text)
{
    const std::size_t line = text.find('\n');
    const std::optional<Manifest> manifest =
        line != std::string_view::npos ? Manifest::parse(text.substr(line + 1)) : std::nullopt;
    if (!manifest) {
        return std::nullopt;
    }
    Unfinished record{*manifest};
    std::from_chars(text.data() + text.find(' ') + 1, text.data() + text.size(), record.pieces);
    return text.starts_with(record.text()) ? std::optional(record) : std::nullopt;
}

} // namespace fg
