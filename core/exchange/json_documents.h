#pragma once

#include "core/exchange/json_value.h"
#include "core/exchange/source_file.h"

namespace fg {

/// In one file.
inline constexpr std::size_t mostJsonValues = 4'000'000;

struct JsonDocument {
    JsonValue root;
    /// Parts of the file's text: the document itself, and what stands between it and the one before.
    std::string_view text;
    std::string_view before;
};

/// The objects, and arrays of objects, in a file that may have prose around them, such as a prompt and warnings. One
/// starts with a bracket that is the first or the last thing on its line, or follows another. There may be none.
///
/// Throws BadInput that names the line for one that is cut off, is damaged, or is past `deepestNesting` or
/// `mostJsonValues`.
std::vector<JsonDocument> readJsonDocuments(const SourceFile& file);

} // namespace fg
