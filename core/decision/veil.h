#pragma once

#include "core/decision/grounds.h"
#include "core/query/replacer.h"

#include <set>

namespace fg {

/// Keeps from an audience what it may not know. It changes the runs and terms, before anything is worded, so that our
/// own sentences are never searched for names. What was equal stays equal and what differed still differs, so the runs
/// match, and have caveats, as before.
class Veil {
public:
    /// Throws BadInput for a vendor that is not among the candidates.
    Veil(const Audience& audience, std::span<const std::string> candidates, std::span<const Run> runs);

    /// "Candidate 2" for a rival.
    [[nodiscard]] std::string candidate(const std::string& name) const;
    /// Empty unless it is a vendor's copy.
    [[nodiscard]] std::string vendor() const { return vendor_.empty() ? "" : candidate(vendor_); }
    /// For what people and machines wrote.
    [[nodiscard]] std::string words(std::string_view text) const;
    void cover(Run& run);
    [[nodiscard]] Terms covered(const Terms& terms);

private:
    /// Gives no two names one alias.
    class Aliases {
    public:
        const std::string& operator()(const std::string& name, const std::string& wanted);

    private:
        std::map<std::string, std::string> given_;
        std::set<std::string> taken_;
    };

    [[nodiscard]] bool isRival(const std::string& name) const { return !vendor_.empty() && name != vendor_; }
    void learnHosts(std::span<const std::string> candidates, std::span<const Run> runs);
    void learnRivals(std::span<const std::string> candidates);
    void learnRivalsClients(std::span<const std::string> candidates, std::span<const Run> runs);
    void learnRivalsPlaces(std::span<const Run> runs);
    void cover(RunNode& node, bool ofRival);
    [[nodiscard]] std::string factOf(const std::string& name, const std::string& value, bool ofRival) const;
    std::string workload(const std::string& name) { return workloads_(folded(name), words(name)); }

    std::string vendor_;
    bool hideHosts_;
    Replacer replace_;
    std::map<std::string, std::string> candidates_;
    Aliases hosts_;
    Aliases racks_;
    Aliases paths_;
    Aliases workloads_;
    Aliases features_;
};

} // namespace fg
