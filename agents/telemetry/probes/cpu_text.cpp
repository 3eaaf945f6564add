#include "agents/telemetry/probes/cpu_text.h"

#include "agents/telemetry/counter_text.h"

#include <algorithm>

namespace fg {

ProcStat parseProcStat(std::string_view text)
{
    constexpr std::string_view label = "cpu";
    constexpr std::uint64_t mostCpus = 8192;
    ProcStat stat;
    for (std::string_view line; takeWholeLine(text, line) && line.starts_with(label);) {
        const std::string_view number = takeWord(line).substr(label.size());
        // user, nice, system, idle, iowait, irq, softirq, steal. The guests' time that follows is within the first two.
        const std::vector<std::uint64_t> ticks = countersIn(line);
        if (ticks.size() < 8) {
            continue;
        }
        const CpuTimes times{ticks[0] + ticks[1] + ticks[2] + ticks[5] + ticks[6], ticks[3] + ticks[4], ticks[7]};
        if (number.empty()) {
            stat.all = times;
        } else if (const std::uint64_t cpu = counterIn(number).value_or(mostCpus); cpu < mostCpus) {
            stat.each.resize(std::max<std::size_t>(stat.each.size(), cpu + 1));
            stat.each[cpu] = times;
        }
    }
    return stat;
}

std::optional<std::uint64_t> parsePressure(std::string_view text)
{
    constexpr std::string_view label = "total=";
    const std::string_view line = restOfLine(text, "some ");
    const std::size_t at = line.find(label);
    return at == std::string_view::npos ? std::nullopt : counterIn(line.substr(at + label.size()));
}

} // namespace fg
