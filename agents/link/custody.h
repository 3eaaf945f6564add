#pragma once

#include "core/wire/messages.h"

#include <map>

namespace fg {

/// What an agent remembers of its orders: for a workbench that returns, and for the case that none does.
class Custody {
public:
    Custody();

    /// `reportsMade` is the number that the next report will get.
    void note(const wire::Request& request, std::uint64_t reportsMade);
    /// Without the clock and the spool's bounds.
    [[nodiscard]] const wire::Standing& standing() const { return standing_; }
    /// By stream, where it last made scratch.
    [[nodiscard]] const std::map<std::uint32_t, wire::Target>& scratch() const { return scratch_; }

private:
    void hold(std::string run, std::uint64_t firstReport);

    wire::Standing standing_;
    std::map<std::uint32_t, wire::Target> scratch_;
};

} // namespace fg
