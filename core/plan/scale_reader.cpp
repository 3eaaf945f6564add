#include "core/plan/scale_reader.h"

#include "core/measure/node_count.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr std::size_t mostScales = 32;

std::size_t mostNodesAt(const Plan& plan, Scale scale)
{
    std::size_t most = 0;
    for (std::size_t candidate = 0; candidate < plan.candidates.size(); ++candidate) {
        most = std::max(most, plan.nodesAt(scale, candidate).size());
    }
    return most;
}

std::vector<Scale> distinctScales(const Plan& plan)
{
    std::vector<Scale> scales{{Scale::Kind::Node}};
    bool rackDiffers = false;
    bool sliceDiffers = false;
    for (std::size_t candidate = 0; candidate < plan.candidates.size(); ++candidate) {
        const std::vector<std::size_t> all = plan.clientsOf(candidate);
        const bool hasRacks =
            std::ranges::any_of(all, [&](std::size_t node) { return !plan.nodes[node].rack.empty(); });
        const std::size_t rack = hasRacks ? plan.nodesAt({Scale::Kind::Rack}, candidate).size() : 1;
        rackDiffers = rackDiffers || rack > 1;
        sliceDiffers = sliceDiffers || all.size() > rack;
    }
    if (rackDiffers) {
        scales.push_back({Scale::Kind::Rack});
    }
    if (sliceDiffers) {
        scales.push_back({Scale::Kind::Slice});
    }
    return scales;
}

} // namespace

Scale readScale(const Section& section, std::string_view key, std::string_view text, const Plan& plan)
{
    using enum Scale::Kind;
    for (const Scale::Kind kind : {Node, Rack, Slice, Each}) {
        if (nameOf(Scale{kind}) == lowerCase(text)) {
            return {kind};
        }
    }
    const std::optional<std::size_t> count = nodeCountIn(text);
    if (!count) {
        section.fail(key, fmt::format("{}: {} is not a scale. Choose from [\"node\", \"rack\", \"slice\", \"each\"], "
                                      "or give a number of nodes.",
                                      key, quote(text)));
    }
    if (const std::size_t most = mostNodesAt(plan, {Slice}); *count > most) {
        section.fail(key, fmt::format("{}: no candidate has {}; the most is {}. Lower the number, or add nodes.", key,
                                      plural(*count, "client"), most));
    }
    return {Count, *count};
}

std::vector<Scale> readScales(const Section& run, const Plan& plan)
{
    if (!run.has("scales")) {
        return distinctScales(plan);
    }
    std::vector<Scale> scales;
    for (const std::string& text : run.texts("scales")) {
        const Scale scale = readScale(run, "scales", text, plan);
        if (std::ranges::count(scales, scale) > 0) {
            run.fail("scales", fmt::format("scales: {} is there twice. Use repeats to run it again.", quote(text)));
        }
        if (scales.size() == mostScales) {
            run.fail("scales", fmt::format("scales: a plan can have {}. Take larger steps, such as 1, 2, 4, 8.",
                                           plural(mostScales, "scale")));
        }
        scales.push_back(scale);
    }
    if (scales.empty()) {
        run.fail("scales", "scales: the list is empty, so nothing would run. Name a scale, or leave the key out.");
    }
    return scales;
}

Scale largestScale(const Plan& plan)
{
    Scale largest{Scale::Kind::Slice};
    std::size_t most = 0;
    for (const Scale scale : plan.scales) {
        if (const std::size_t nodes = mostNodesAt(plan, scale); scale.kind != Scale::Kind::Each && nodes >= most) {
            largest = scale;
            most = nodes;
        }
    }
    return largest;
}

} // namespace fg
