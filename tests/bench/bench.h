#pragma once

#include <string>
#include <string_view>

namespace fg::bench {

/// Prints each figure beside its target as it comes, and remembers whether any was missed.
class Scorecard {
public:
    void add(std::string_view what, const std::string& measured, std::string_view target, bool met);
    /// A figure that has no target.
    static void note(std::string_view what, const std::string& measured);
    [[nodiscard]] bool allMet() const { return allMet_; }

private:
    bool allMet_ = true;
};

void speedAgainstFio(Scorecard& scorecard);
void knownAnswers(Scorecard& scorecard);
void agentFootprint(Scorecard& scorecard);
void killedWorkbench(Scorecard& scorecard);
void windowStart(Scorecard& scorecard);

} // namespace fg::bench
