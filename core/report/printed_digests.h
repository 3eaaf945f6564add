#pragma once

#include "core/store/digest.h"

namespace fg {

struct PrintedDigest {
    /// Of the run; empty unless it stands right before the digest.
    std::string uuid;
    Digest digest;

    bool operator==(const PrintedDigest&) const = default;
};

/// Each digest once, wherever it stands in the text: in any letter case, in UTF-16 too, and even broken over lines.
std::vector<PrintedDigest> digestsIn(std::string_view text);

/// Those of a report in any format, or of a text file. Throws BadInput unless there is one.
std::vector<PrintedDigest> digestsInFile(const std::filesystem::path& file);

} // namespace fg
