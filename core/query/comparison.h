#pragma once

#include "core/analysis/metric.h"
#include "core/query/disguise.h"
#include "core/query/viewpoint.h"
#include "core/query/views.h"
#include "core/record/heat.h"

namespace fg {

struct MatchedSet;
struct Snapshot;
struct Standing;
class StoreReader;

/// The other ways in which the same runs can be read.
struct LensOptions {
    struct Operation {
        std::string name;
        std::string label;

        bool operator==(const Operation&) const = default;
    };
    /// Another choice of the same kind, with a candidate that is missing here.
    struct Other {
        std::string key;
        std::string label;
        /// It has this one's name and scale, so it was probably meant to match.
        bool namesake = false;

        bool operator==(const Other&) const = default;
    };

    std::vector<Operation> operations;
    std::vector<int> repeats;
    std::vector<Other> others;
};

/// The figures for part of the time.
struct Excerpt {
    std::string finding;
    std::vector<Card> cards;
    std::vector<Series> percentiles;
};

/// One tick of every candidate.
struct Instant {
    std::vector<Card> cards;
    /// With that one point on each line.
    Plots plots;
};

/// One set of runs through one lens. It knows its runs, and opens the evaluation anew for each question, so any thread
/// may ask. All functions throw BadInput or Error.
class Comparison {
public:
    Comparison(std::filesystem::path evaluation, const std::string& key, const Lens& lens = {});

    /// Of the whole time.
    [[nodiscard]] const CompareView& view() const { return view_; }
    [[nodiscard]] const LensOptions& options() const { return options_; }
    /// The end of every tick, in order.
    [[nodiscard]] std::vector<double> moments() const;
    /// The place of the candidate that does worst on the governing metric.
    [[nodiscard]] std::size_t worstCandidate() const { return worst_; }
    [[nodiscard]] bool hasSeveralNodes() const;

    /// The worst nodes take a read for each node, which the pool's figures need not wait for.
    enum class Reach : std::uint8_t { Pool, Nodes };
    [[nodiscard]] Excerpt excerpt(Band time, Reach reach) const;
    /// The whole time's, in as much detail within this time as can be drawn.
    [[nodiscard]] Plots plots(Band time) const;
    /// Of the tick that ends at this time, or covers it.
    [[nodiscard]] Instant instant(double time, Reach reach) const;
    /// Each node's tail latency over time, for each card. With a place, only that candidate's has values.
    [[nodiscard]] std::vector<Heat> heats(Band time, std::optional<std::size_t> candidate) const;

private:
    /// One card's runs.
    struct Side {
        std::size_t place = 0;
        std::vector<Run> runs;

        [[nodiscard]] std::vector<const Run*> repeats() const;
    };

    void readWhole(const Snapshot& snapshot, const MatchedSet& set, const Lens& lens);
    /// Widened to the coarsest ticks of any run, so that all are compared over the same time.
    [[nodiscard]] Band keptByAll(Band time) const;
    [[nodiscard]] std::vector<Figure> figuresAt(const StoreReader& store, std::size_t side, const Interval& pool,
                                                std::optional<std::int64_t> nodesTick) const;

    std::filesystem::path evaluation_;
    std::optional<std::string> baseline_;
    /// Whether unmatched runs are among the sides, so that nothing may be judged.
    bool mixed_ = false;
    std::vector<Side> sides_;
    /// The candidates with a failed run beside those that are shown.
    std::vector<std::string> failing_;
    /// Of the cards: for any stretch of time, and for one tick.
    std::vector<Metric> metrics_;
    std::vector<Metric> tickMetrics_;
    CompareView view_;
    LensOptions options_;
    std::size_t worst_ = 0;
    /// The whole time's value of each of `tickMetrics_`, for each side.
    std::vector<std::vector<std::string>> overall_;
};

} // namespace fg
