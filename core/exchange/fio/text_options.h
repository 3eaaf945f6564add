#pragma once

#include "core/exchange/fio/output.h"

#include <set>

namespace fg {

/// What fio's text tells of the jobs' options: a few in the lines that it starts with, and all of them if the command
/// was pasted too.
class FioTextOptions {
public:
    /// The options of a command that runs fio, after any prompt. None if the line is no such command, and empty if
    /// there are more of them elsewhere, as in a job file.
    static std::optional<std::vector<FioOption>> ofCommand(std::string_view line);

    /// Takes "NAME: (g=0): rw=read, bs=...", given what follows "(g=".
    void announce(const std::string& name, std::string_view rest);
    [[nodiscard]] bool empty() const { return sections_.empty(); }
    [[nodiscard]] bool knows(const std::string& name) const { return names_.contains(name); }
    /// Gives the job those that are known.
    void describe(FioJob& job, bool isAloneInGroup) const;

    std::vector<FioOption> command;

private:
    /// The options that all jobs of one name, or of one group, have in common.
    struct Shared {
        std::vector<FioOption> options;
        double depth = 0;
    };

    /// By group and name; the empty name stands for the whole group.
    std::map<std::pair<std::uint64_t, std::string>, Shared> sections_;
    std::set<std::string> names_;
};

} // namespace fg
