#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/immovable.h"

#include <filesystem>

namespace fg {

/// Makes one process an evaluation's only writer, until it closes the file or dies.
///
/// The lock is on a file beside the evaluation. On the evaluation itself, a reader in the same process that looked at
/// the lock would, by closing its descriptor, drop SQLite's own locks.
class WriterLock : Immovable {
public:
    /// Throws Error when there is a writer already.
    explicit WriterLock(const std::filesystem::path& evaluation);
    ~WriterLock();

    /// Looks without taking the lock, so a reader never keeps a writer out.
    static bool isHeld(const std::filesystem::path& evaluation);

private:
    std::filesystem::path path_;
    Descriptor file_;
};

/// FILE-wal, FILE-lock and the like lie beside the file that a link leads to.
std::filesystem::path sidecarOf(const std::filesystem::path& evaluation, std::string_view suffix);

} // namespace fg
