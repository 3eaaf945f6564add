#pragma once

#include "core/analysis/thresholds.h"
#include "core/query/alert.h"
#include "core/record/run.h"

#include <set>

namespace fg {

class StoreReader;

/// The alerts of one stream of a run. Latency is judged in each pooled tick after warm-up; faults count in warm-up too.
class AlertWatch {
public:
    explicit AlertWatch(const Run& run) : timeline_(run.lead().timeline) {}

    /// Reads the pooled ticks that are new, or with other thresholds all again. A long backlog takes several calls:
    /// false says that there is more.
    bool advance(const StoreReader& store, const Run& run, const Thresholds& thresholds);
    /// `elapsed` counts from the start of warm-up, as the end of warm-up can move.
    void addFreeze(const std::string& host, Duration elapsed, Duration length);
    void addSilence(const std::string& host, Duration elapsed, Duration length);

    /// Without their source.
    [[nodiscard]] std::vector<Alert> alerts() const;

private:
    struct Trouble {
        void add(Duration elapsed, Duration size, std::uint64_t times = 1);

        std::uint64_t count = 0;
        Duration first{};
        Duration last{};
        Duration worst{};
        Duration worstAt{};
        std::set<std::string> hosts;
    };

    void judge(const Interval& tick);
    [[nodiscard]] std::string when(const Trouble& trouble) const;

    Timeline timeline_;
    std::vector<Thresholds::Latency> limits_;
    /// A slim copy lacks most ticks.
    bool sparse_ = false;
    /// How many pooled ticks have been read.
    std::int64_t read_ = 0;
    /// By the place of their limit.
    std::map<std::size_t, Trouble> slow_;
    std::map<std::string, Trouble> errors_;
    Trouble freezes_;
    Trouble silences_;
};

} // namespace fg
