#include "core/report/pins.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/evidence_run.h"

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

/// A time cannot be written below zero, so warm-up is left off.
void addTime(Term& pin, Band time)
{
    const auto spelt = [](double seconds) {
        return spell(Duration(std::chrono::milliseconds(std::llround(std::max(seconds, 0.0) * 1000))));
    };
    if (spelt(time.from) != spelt(time.to)) {
        pin.values["from"] = spelt(time.from);
        pin.values["to"] = spelt(time.to);
    }
}

Term finished(Term pin, std::string_view shows, std::string_view caption)
{
    pin.table = "figure";
    pin.values["shows"] = shows;
    pin.values["caption"] = trim(caption);
    std::erase_if(pin.values, [](const auto& entry) { return entry.second.empty(); });
    return pin;
}

} // namespace

Term pinOf(const Viewpoint& viewpoint, std::string_view shows, std::string_view caption)
{
    const auto among = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::find(names, shows) != names.end();
    };
    const Lens& lens = viewpoint.lens;
    Term pin{.values = {{"workload", viewpoint.workload}, {"scale", viewpoint.scale}, {"key", viewpoint.key}}};
    if (!among({"load", "busy"})) {
        pin.values["value"] = viewpoint.value;
        pin.values["repeat"] = lens.repeat > 0 ? std::to_string(lens.repeat) : "";
        pin.values["operation"] = shows == "stall" ? "" : lens.operation;
    }
    if (!among({"load", "busy", "scaling"})) {
        pin.values["beside"] = join(lens.beside, ",");
        addTime(pin, viewpoint.selection.value_or(Band()));
    }
    if (among({"tail", "nodes"}) && lens.percentile != Lens().percentile) {
        pin.values["percentile"] = lens.percentile;
    }
    pin.values["candidate"] = shows == "nodes" ? viewpoint.candidate : "";
    return finished(std::move(pin), shows, caption);
}

Term pinOf(const std::filesystem::path& evaluation, const RunFocus& focus, std::string_view shows,
           std::string_view caption)
{
    const Run run = runAt(StoreReader(evaluation), focus.run);
    Term pin{.values = {{"run", run.uuid},
                        {"workload", run.lead().workload},
                        {"scale", run.scale},
                        {"candidate", run.candidate},
                        {"stream", focus.run.stream > 0 ? std::to_string(focus.run.stream) : ""},
                        {"operation", focus.operation},
                        {"metric", shows == "run nodes" ? focus.metric : ""}}};
    addTime(pin, focus.window);
    return finished(std::move(pin), shows, caption);
}

} // namespace fg
