#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fg {

/// A file in memory, to be read from its start. Throws Error.
Descriptor memoryFile(std::string_view content = {});

/// A program in a process group of its own. What it leaves running is left alone: that may be the storage's server.
class Command : Immovable {
public:
    /// The program is found by PATH. Its input is empty and its output is kept, unless others are given. Throws Error.
    explicit Command(const std::vector<std::string>& arguments, int input = -1, int output = -1);

    bool isOver();
    void kill();
    /// Empty for success. Otherwise how it ended, if it did in that time, and the last that it printed: "ended with
    /// status 2, and printed: ...".
    std::string await(Duration patience);

private:
    [[nodiscard]] std::string printed() const;

    /// Not a pipe, which would end whatever is left running at its next line.
    Descriptor log_ = memoryFile();
    pid_t pid_ = 0;
    std::optional<int> status_;
};

} // namespace fg
