#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace fg {

/// What came of one source. The counts are of runs, unless they say otherwise.
struct MergeOutcome {
    std::size_t added = 0;
    /// They took the place of a slim or unfinished copy of themselves.
    std::size_t replaced = 0;
    std::size_t alreadyThere = 0;
    /// Of those added: the ones whose repeat number was taken, and that got the next free one so that both count.
    std::size_t renumbered = 0;
    /// Of those added: the ones whose trial the evaluation had made on other nodes or under another path.
    std::size_t madeElsewhere = 0;
    /// Runs that both had, and that only the source had excluded. They are now excluded.
    std::size_t excluded = 0;
    /// Runs that both had, and that only the evaluation had excluded, or for another reason. That stands.
    std::size_t exclusionsKept = 0;
    std::size_t notes = 0;
    std::size_t bookmarks = 0;
    /// Bookmarks that both had, in different forms. The evaluation's stands.
    std::size_t bookmarksKept = 0;
    std::size_t terms = 0;
    /// Terms that both had, with different values, each in a few words. The evaluation's stand.
    std::vector<std::string> termsKept;
    /// Terms that were left out, as their prices could not be set beside the evaluation's.
    std::size_t termsInOtherCurrency = 0;
    /// The names of the runs that were left out because they are still being written.
    std::vector<std::string> stillRunning;

    /// Whether the evaluation gained anything.
    [[nodiscard]] bool changed() const { return added + replaced + excluded + notes + bookmarks + terms > 0; }
};

/// Adds what `from` has and `into` lacks: runs by their UUID, with their candidates, plans, exclusions and notes,
/// bookmarks and terms. `from` is only read. Throws BadInput, Error or Cancelled, and then `into` is as it was.
/// `progress` is told a share from 0 to 1.
MergeOutcome mergeEvaluations(const std::filesystem::path& into, const std::filesystem::path& from,
                              const std::stop_token& stop = {}, const std::function<void(double)>& progress = {});
/// The same with several sources, all or none, and an outcome for each.
std::vector<MergeOutcome> mergeAll(const std::filesystem::path& into, std::span<const std::filesystem::path> sources,
                                   const std::stop_token& stop = {}, const std::function<void(double)>& progress = {});

/// A few sentences.
std::string describe(const MergeOutcome& outcome);

} // namespace fg
