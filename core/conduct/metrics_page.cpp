#include "core/conduct/metrics_page.h"

#include "core/measure/packing.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace fg {
namespace {

constexpr auto bounds = std::to_array<Duration>({10us, 20us,  50us,  100us, 200us, 500us, 1ms, 2ms, 5ms, 10ms, 20ms,
                                                 50ms, 100ms, 200ms, 500ms, 1s,    2s,    5s,  10s, 20s, 50s});

/// Each of the histogram's own buckets counts by its upper end, as it does for a percentile. Only its packed form
/// shows them.
std::array<std::uint64_t, bounds.size()> countsUpToBounds(const Histogram& latency)
{
    std::array<std::uint64_t, bounds.size()> counts{};
    if (latency.count() == 0) {
        return counts;
    }
    Packer packed;
    latency.pack(packed);
    Unpacker in(packed.bytes());
    const std::size_t size = in.number();
    const std::size_t first = in.number();
    in.number(); // The sum.
    in.number(); // The maximum.
    for (std::size_t bucket = first; bucket < first + size; ++bucket) {
        const std::uint64_t count = in.number();
        const Duration highest = Histogram::highestIn(bucket);
        for (std::size_t place = 0; place < bounds.size(); ++place) {
            counts.at(place) += highest <= bounds.at(place) ? count : 0;
        }
        bucket += count == 0 ? in.number() : 0;
    }
    return counts;
}

void addLine(std::string& lines, std::string_view name, std::string_view ending, std::string_view labels, double value)
{
    lines.append("feedgauge_").append(name).append(ending);
    if (!labels.empty()) {
        lines.append("{").append(labels).back() = '}';
    }
    lines += fmt::format(" {}\n", value);
}

std::string escaped(std::string_view text)
{
    return replaceAll(replaceAll(printable(text), "\\", "\\\\"), "\n", "\\n");
}

} // namespace

std::string metricLabel(std::string_view key, std::string_view value)
{
    return value.empty() ? "" : fmt::format("{}=\"{}\",", key, replaceAll(escaped(value), "\"", "\\\""));
}

std::string& MetricsPage::linesOf(const MetricFamily& family, std::string_view type)
{
    if (const auto known = families_.find(family.name); known != families_.end()) {
        return known->second;
    }
    return families_[std::string(family.name)] = fmt::format("# HELP feedgauge_{0} {1}\n# TYPE feedgauge_{0} {2}\n",
                                                             family.name, escaped(family.help), type);
}

void MetricsPage::add(const MetricFamily& family, std::string_view labels, double value)
{
    if (std::isfinite(value)) {
        addLine(linesOf(family, family.name.ends_with("_total") ? "counter" : "gauge"), family.name, "", labels, value);
    }
}

void MetricsPage::add(const MetricFamily& family, const std::string& labels, const Histogram& latency)
{
    std::string& lines = linesOf(family, "histogram");
    const auto counts = countsUpToBounds(latency);
    for (std::size_t place = 0; place < bounds.size(); ++place) {
        addLine(lines, family.name, "_bucket",
                labels + metricLabel("le", fmt::format("{}", toSeconds(bounds.at(place)))),
                static_cast<double>(counts.at(place)));
    }
    const auto count = static_cast<double>(latency.count());
    addLine(lines, family.name, "_bucket", labels + metricLabel("le", "+Inf"), count);
    addLine(lines, family.name, "_sum", labels, static_cast<double>(latency.sum()) / 1e9);
    addLine(lines, family.name, "_count", labels, count);
}

std::string MetricsPage::text() const
{
    std::string all;
    for (const auto& [name, lines] : families_) {
        all += lines;
    }
    return all;
}

} // namespace fg
