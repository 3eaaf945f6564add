#pragma once

#include "core/exchange/source_file.h"

namespace fg {

inline constexpr std::string_view inPlaceOfASecret = "REMOVED";

/// Tools print their command line and their options, and so the keys and passwords in them. This replaces each, in the
/// text and in the bytes, which then are that text. False when there was none, and the file is as it was.
bool removeSecrets(SourceFile& file);

} // namespace fg
