#pragma once

#include "core/measure/immovable.h"

#include <filesystem>

namespace fg {

/// A file that appears whole or not at all, and never in the place of another.
class NewFile : Immovable {
public:
    /// Throws BadInput when there is a file already, or the folder cannot be written.
    explicit NewFile(std::filesystem::path file);
    ~NewFile();

    /// Where to write it. The file is there, and empty.
    [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }
    void publish();

private:
    [[noreturn]] void refuse(int cause) const;

    std::filesystem::path file_;
    std::filesystem::path draft_;
};

} // namespace fg
