#include "agents/telemetry/probes/lustre_text.h"

#include "agents/telemetry/counter_text.h"
#include "core/measure/text.h"

#include <algorithm>

namespace fg {
namespace {

/// "NAME COUNT samples [UNIT]", and then perhaps the least, the most, the sum and the sum of squares. In old releases a
/// name may have spaces.
void addCounter(LustreStats& stats, std::string_view line)
{
    const std::size_t at = line.find(" samples [");
    const std::size_t unitEnd = line.find(']', at);
    const std::size_t nameEnd = line.substr(0, at).rfind(' ');
    if (unitEnd == std::string_view::npos || nameEnd == std::string_view::npos) {
        return;
    }
    if (const std::optional<std::uint64_t> samples = counterIn(line.substr(nameEnd + 1, at - nameEnd - 1))) {
        const std::vector<std::uint64_t> more = countersIn(line.substr(unitEnd + 1));
        stats.counters.push_back({std::string(trim(line.substr(0, nameEnd))), *samples, more.size() > 2 ? more[2] : 0});
    }
}

} // namespace

LustreCounter LustreStats::find(std::string_view name) const
{
    const auto found = std::ranges::find(counters, name, &LustreCounter::name);
    return found == counters.end() ? LustreCounter{} : *found;
}

std::vector<LustreStats> parseLustreStats(std::string_view text)
{
    std::vector<LustreStats> files;
    std::string_view title;
    bool isOpen = false;
    for (std::string_view line; takeWholeLine(text, line);) {
        if (const std::size_t equals = line.find('='); equals != std::string_view::npos) {
            title = line.substr(0, equals);
            isOpen = false;
            // A file of one line stands right after its name.
            line.remove_prefix(equals + 1);
        }
        const std::size_t first = title.find('.');
        const std::size_t last = title.rfind('.');
        if (isOpen) {
            addCounter(files.back(), line);
        } else if (line.starts_with("snapshot_time") && first != last) {
            files.push_back({std::string(title.substr(0, first)),
                             std::string(title.substr(first + 1, last - first - 1)),
                             std::string(title.substr(last + 1))});
            isOpen = true;
        }
    }
    return files;
}

bool isLustreClientOf(std::string_view device, std::string_view fileSystem)
{
    if (!device.starts_with(fileSystem) || !device.substr(fileSystem.size()).starts_with('-')) {
        return false;
    }
    // "NAME-INSTANCE" or "NAME-OST0000-osc-INSTANCE". A metadata server's own end in the name of its target instead.
    const std::vector<std::string_view> parts = split(device.substr(fileSystem.size() + 1), '-');
    return (parts.size() == 1 || (parts.size() == 3 && (parts[1] == "osc" || parts[1] == "mdc"))) &&
           parts.back().find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string lustreNameIn(std::string_view source)
{
    const std::size_t at = source.find(":/");
    source.remove_prefix(at == std::string_view::npos ? source.size() : at + 2);
    return std::string(source.substr(0, source.find('/')));
}

} // namespace fg
