#pragma once

#include "core/exchange/fio/job_settings.h"

#include <optional>

namespace fg {

/// "blocksize" gives "bs".
std::string fioOptionName(std::string_view given);
/// Whether it only names, places or reports, whatever its value.
bool leavesLoadAlone(std::string_view name);
/// "iodepth=8". The value of a place or a command is left out, so that none is ever copied into a plan.
std::string spellFioOption(const FioOption& option);

/// The options in force for one job. It remembers which were asked for, so that no other is lost in silence.
class JobOptions {
public:
    explicit JobOptions(std::span<const FioOption> options);

    [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
    /// Empty if it is not there.
    [[nodiscard]] std::string peek(std::string_view name) const;
    /// Of two options that set one thing, the one that counts.
    [[nodiscard]] std::string_view later(std::string_view one, std::string_view other) const;
    /// 1024, unless `kb_base` says otherwise.
    [[nodiscard]] std::uint64_t kilo() const;

    // These count the option as carried over, unless its value cannot be read.

    std::optional<std::string> text(std::string_view name);
    /// `byDefault` if it is not there, and none if it cannot be read.
    std::optional<std::uint64_t> number(std::string_view name, std::uint64_t byDefault = 0);
    std::optional<Duration> time(std::string_view name);
    bool isOn(std::string_view name);

    // These do nothing to an option that is not there.

    void leave(std::string_view name, std::string reason);
    void leaveUnread(std::string_view name);
    /// For one that does nothing in this job.
    void passOver(std::string_view name, std::string reason);

    [[nodiscard]] std::vector<LeftOption> leftOut() const;

private:
    struct Entry {
        std::string name;
        FioOption given;
        bool carried = false;
        std::optional<LeftOption> left;
    };

    [[nodiscard]] const Entry* find(std::string_view name) const;
    void mark(std::string_view name, std::string reason, bool shapesLoad);

    std::vector<Entry> entries_;
};

} // namespace fg
