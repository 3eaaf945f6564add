#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fg::bench {

/// Prints each figure beside its target as it comes, and remembers whether any was missed.
class Scorecard {
public:
    /// With fewer, the interval of a median is less than 95% sure, so the figures serve only for tuning.
    static constexpr std::size_t leastRounds = 9;
    static constexpr std::size_t usualRounds = 15;

    void add(std::string_view what, const std::string& measured, std::string_view target, bool met);
    /// A figure that has no target.
    static void note(std::string_view what, const std::string& measured);
    [[nodiscard]] bool allMet() const { return allMet_; }

    /// How often each comparison is repeated.
    std::size_t rounds = usualRounds;

private:
    bool allMet_ = true;
};

void knownAnswers(Scorecard& scorecard);

void cachedReads(Scorecard& scorecard);
void nullEngine(Scorecard& scorecard);
void directReadsAtDepth1(Scorecard& scorecard);
void directReadsAtDepth32(Scorecard& scorecard);
void largeDirectReads(Scorecard& scorecard);
void largeDirectWrites(Scorecard& scorecard);
void uniqueData(Scorecard& scorecard);
void twoWorkers(Scorecard& scorecard);

void batchesOnTheDisk(Scorecard& scorecard);
void batchesOfLargeWrites(Scorecard& scorecard);
void pacedReads(Scorecard& scorecard);

void agreementOnReads(Scorecard& scorecard);
void agreementOnWrites(Scorecard& scorecard);
void exportedJobs(Scorecard& scorecard);
void freezeBesideFio(Scorecard& scorecard);
void outageOfThreeSeconds(Scorecard& scorecard);

void eightGpusOnOneCore(Scorecard& scorecard);
void smallFiles(Scorecard& scorecard);
void memoryAgainstSize(Scorecard& scorecard);
void agentFootprint(Scorecard& scorecard);
void costOfProbes(Scorecard& scorecard);
void killedWorkbench(Scorecard& scorecard);
void windowStart(Scorecard& scorecard);
void wideEvaluation(Scorecard& scorecard);
void longEvaluation(Scorecard& scorecard);
void exampleReport(Scorecard& scorecard);

void sharedCaps(Scorecard& scorecard);
void clocksFarApart(Scorecard& scorecard);
void intakeFromManyAgents(Scorecard& scorecard);
void costAgainstNodes(Scorecard& scorecard);

} // namespace fg::bench
