#include "agents/telemetry/probes/network_text.h"

#include "agents/telemetry/counter_text.h"
#include "core/measure/text.h"

#include <algorithm>

namespace fg {
namespace {

// Names with spaces between them. A question mark stands for any one character: a direction or a priority.
constexpr std::string_view frameNames = "?x_prio?_pause ?x_global_pause "               // mlx5
                                        "?x_pause_prio_? ?x_pause "                     // mlx4
                                        "?x_pause_frames ?x_pfc_frames "                // bnxt_en, qede
                                        "link_xoff_?x.nic ?x_priority_?_xoff.nic "      // ice
                                        "port.link_xoff_?x port.?x_priority_?_xoff_?x " // i40e
                                        "?x_flow_control_xoff ?x_pb_?_pxoff";           // ixgbe, igb, e1000e
/// mlx5 counts the same frames here again.
constexpr std::string_view spareFrameNames = "?x_pause_ctrl_phy";
constexpr std::string_view microsecondNames = "?x_prio?_pause_duration ?x_global_pause_duration " // mlx5
                                              "pfc_pri?_?x_duration_us";                          // bnxt_en
constexpr std::string_view discardNames = "?x_discards_phy";

std::vector<std::size_t> find(const std::vector<std::string>& names, std::string_view patterns)
{
    const auto fits = [](char wanted, char found) { return wanted == '?' || wanted == found; };
    std::vector<std::size_t> places;
    for (const std::string_view pattern : split(patterns, ' ')) {
        for (std::size_t place = 0; place < names.size(); ++place) {
            if (std::ranges::equal(pattern, names[place], fits)) {
                places.push_back(place);
            }
        }
    }
    return places;
}

} // namespace

std::vector<InterfaceCounts> parseNetDev(std::string_view text)
{
    std::vector<InterfaceCounts> interfaces;
    for (std::string_view line; takeWholeLine(text, line);) {
        const std::size_t colon = line.find(':');
        // Eight columns for each direction: bytes, packets, errors, drops and four more.
        const std::vector<std::uint64_t> counts = countersIn(line.substr(colon + 1));
        if (colon != std::string_view::npos && counts.size() == 16) {
            interfaces.push_back({.name = std::string(trim(line.substr(0, colon))),
                                  .received = counts[0],
                                  .sent = counts[8],
                                  .lost = {counts[2], counts[3], counts[10], counts[11]}});
        }
    }
    return interfaces;
}

std::optional<std::uint64_t> tcpCounterIn(std::string_view text, std::string_view column)
{
    std::string_view heading;
    while (!heading.starts_with("Tcp:") && takeWholeLine(text, heading)) {
    }
    std::string_view values = restOfLine(text, "Tcp:");
    takeWord(heading);
    std::optional<std::uint64_t> found;
    while (!heading.empty() || !values.empty()) {
        const std::string_view name = takeWord(heading);
        const std::string_view value = takeWord(values);
        if (name.empty() != value.empty()) {
            return std::nullopt;
        }
        if (name == column) {
            found = counterIn(value);
        }
    }
    return found;
}

PauseCounters findPauseCounters(const std::vector<std::string>& names)
{
    PauseCounters counters{find(names, frameNames), find(names, microsecondNames), find(names, discardNames)};
    if (counters.frames.empty()) {
        counters.frames = find(names, spareFrameNames);
    }
    return counters;
}

} // namespace fg
