#pragma once

#include "core/record/run.h"

namespace fg {

struct Mount {
    std::string id;
    /// "major:minor".
    std::string device;
    std::string point;
    std::string type;
    std::string source;
    std::string options;

    /// Whether other nodes can mount the same storage.
    [[nodiscard]] bool isRemote() const;
};

/// The text of /proc/self/mountinfo. Lines that make no sense are skipped.
std::vector<Mount> parseMountInfo(std::string_view text);

/// What lies under an open folder.
struct FileSystem {
    Mount mount;
    Bytes total;
    /// None where the file system does not say.
    std::optional<Bytes> free;
    std::optional<std::uint64_t> freeFiles;

    /// Equal on every node that draws on the same free space.
    [[nodiscard]] std::string identity() const;
    [[nodiscard]] Facts facts() const;
};

FileSystem fileSystemUnder(int folder);

} // namespace fg
