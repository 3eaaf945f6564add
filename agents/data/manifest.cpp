#include "agents/data/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace fg {

std::string Manifest::text() const
{
    return fmt::format("feedgauge dataset 2\nfiles {}\nfile_bytes {}\ncompression {}\ndeduplication {}\nkey {}\n",
                       shape.files, shape.fileSize.count, shape.reducibility.compression,
                       shape.reducibility.deduplication, key);
}

std::optional<Manifest> Manifest::parse(std::string_view text)
{
    Manifest manifest;
    DatasetShape& shape = manifest.shape;
    std::size_t at = text.find('\n');
    for (std::uint64_t* number : {&shape.files, &shape.fileSize.count, &shape.reducibility.compression,
                                  &shape.reducibility.deduplication, &manifest.key}) {
        at = std::min(text.find(' ', at), text.size() - 1) + 1;
        std::from_chars(text.data() + at, text.data() + text.size(), *number);
    }
    // Whatever was misread, missing or cut short shows here.
    return text.starts_with(manifest.text()) ? std::optional(manifest) : std::nullopt;
}

} // namespace fg
