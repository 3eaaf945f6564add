#include "core/record/run_label.h"

#include "core/measure/text.h"

#include <fmt/core.h>

namespace fg {

std::string runLabel(std::string_view workload, std::string_view scale, std::string_view candidate, int repeat)
{
    return fmt::format("{} · {} · {} · repeat {}", workload, scale, candidate, repeat);
}

std::string scaleLabel(std::string_view scale, std::string_view host)
{
    return scale == "each" ? fmt::format("{} alone", host) : std::string(scale);
}

std::string labelOf(const Run& run)
{
    std::vector<std::string> names;
    names.reserve(run.streams.size());
    for (const Stream& stream : run.streams) {
        names.push_back(stream.workload);
    }
    return runLabel(join(names, " + "), scaleLabel(run.scale, run.nodes.empty() ? "" : run.nodes.front().host),
                    run.candidate, run.repeat);
}

} // namespace fg
