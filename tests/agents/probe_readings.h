#pragma once

#include "agents/telemetry/probe.h"

#include <QString>
#include <QStringList>

namespace fg::test {

/// Reads a probe on a clock that goes one second a reading.
class ProbeReadings {
public:
    explicit ProbeReadings(std::unique_ptr<Probe> probe) { open(std::move(probe)); }

    void take()
    {
        probe_->read(gauges_);
        clock_ += 1s;
        beat_ = gauges_.take(clock_, clock_);
    }

    /// In the last reading.
    [[nodiscard]] double value(const std::string& name, const std::string& subject = "") const
    {
        for (const auto& [signal, number] : beat_.values) {
            if (signal == Signal{name, subject}) {
                return number;
            }
        }
        return gap;
    }

    [[nodiscard]] QString subjects(const std::string& name) const
    {
        QStringList all;
        for (const auto& [signal, number] : beat_.values) {
            if (signal.name == name) {
                all << QString::fromStdString(signal.subject);
            }
        }
        return all.join(' ');
    }

    [[nodiscard]] QString changes() const
    {
        QStringList all;
        for (const StateChange& change : beat_.changes) {
            all << QString::fromStdString(change.signal.subject + ": " + change.from + " > " + change.to);
        }
        return all.join(", ");
    }

    [[nodiscard]] std::string lacking(const std::string& part) const
    {
        const auto found = gauges_.lacking().find(part);
        return found != gauges_.lacking().end() ? found->second : "";
    }

    [[nodiscard]] const Beat& beat() const { return beat_; }
    [[nodiscard]] Duration pause() const { return probe_->leastPause(); }
    [[nodiscard]] bool lacksNothing() const { return gauges_.lacking().empty(); }

    static constexpr double gap = -1;
    Facts facts;

protected:
    ProbeReadings() = default;

    void open(std::unique_ptr<Probe> probe)
    {
        probe_ = std::move(probe);
        probe_->describe(facts);
    }

private:
    std::unique_ptr<Probe> probe_;
    Gauges gauges_;
    Duration clock_{};
    Beat beat_;
};

} // namespace fg::test
