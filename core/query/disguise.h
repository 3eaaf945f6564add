#pragma once

#include "core/record/run.h"

#include <span>

namespace fg {

/// Hides whose candidate is whose. The default one changes nothing.
class Disguise {
public:
    Disguise() = default;
    Disguise(std::span<const std::string> candidates, std::span<const Run> runs);

    /// "Candidate 2". Any other name stays.
    [[nodiscard]] std::string candidate(const std::string& name) const;
    /// For what people wrote: without candidates' names, the words in those names, or places.
    [[nodiscard]] std::string words(std::string_view text) const;
    /// For our own sentences, which name candidates through their runs: without paths, servers and file systems.
    [[nodiscard]] std::string places(std::string_view text) const;
    /// Changes only candidates' names, people's words and the names in telemetry, so that runs match, and have caveats,
    /// as before.
    [[nodiscard]] std::vector<Run> runs(std::vector<Run> runs) const;

private:
    /// By what is replaced, in lower case.
    using Replacements = std::map<std::string, std::string, std::less<>>;

    static std::string replaced(std::string_view text, const Replacements& replacements);

    std::map<std::string, std::string> aliases_;
    Replacements words_;
    Replacements places_;
};

} // namespace fg
