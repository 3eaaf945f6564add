#pragma once

#include "core/record/run.h"

#include <set>

namespace fg {

class StoreReader;

/// Something about a run that its watcher should know. It is told once, and brought up to date while it lasts.
struct Alert {
    enum class Kind : std::uint8_t { Slow, Fault, Note };

    Kind kind = Kind::Slow;
    /// When it began.
    RunTime at{};
    /// "Read p99 over 2 ms".
    std::string heading;
    /// "From 0:12 to 0:40, in 9 ticks. At worst 8.10 ms, at 0:31."
    std::string detail;
    /// "small reads · rack · Vendor A · repeat 2".
    std::string source;

    bool operator==(const Alert&) const = default;
};

/// The alerts of one stream of a run. Latency is judged in each pooled tick after warm-up; faults count in warm-up too.
class AlertWatch {
public:
    explicit AlertWatch(const Run& run) : timeline_(run.lead().timeline) {}

    /// Reads the pooled ticks that are new. A long backlog takes several calls.
    void advance(const StoreReader& store, const Run& run);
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
    /// How many pooled ticks have been read.
    std::int64_t read_ = 0;
    /// By the place of their limit.
    std::map<std::size_t, Trouble> slow_;
    std::map<std::string, Trouble> errors_;
    Trouble freezes_;
    Trouble silences_;
};

} // namespace fg
