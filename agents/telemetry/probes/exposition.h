#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Prometheus's text format, and OpenMetrics.
namespace fg {

struct MetricSample {
    /// A Sum and a Count are those of a histogram or a summary.
    enum class Kind : std::uint8_t { Level, Total, Sum, Count };

    std::string name;
    /// Sorted, without escapes, and without those that are empty, which mean the same as absent.
    std::vector<std::pair<std::string, std::string>> labels;
    Kind kind = Kind::Level;
    /// It need not be finite.
    double value = 0;
    /// In seconds on the page's own clock, where it gives a time.
    std::optional<double> at;

    [[nodiscard]] std::string_view label(std::string_view key) const;
};

struct Exposition {
    std::vector<MetricSample> samples;
    /// Lines of wanted metrics that could not be read.
    std::size_t malformed = 0;
    /// There were more samples than were asked for.
    bool isCut = false;
};

/// The first `most` samples whose names, or whose families' names, are among `wanted`, of which any may end in "*".
/// Buckets and times of creation are left out. Never throws for what the text holds.
Exposition parseExposition(std::string_view text, std::span<const std::string> wanted, std::size_t most);

} // namespace fg
