#include "core/query/viewpoint.h"

#include "core/analysis/metric.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace fg {
namespace {

template <class Number>
std::optional<Number> numberIn(std::string_view text)
{
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

} // namespace

StoredView storedForm(const Viewpoint& viewpoint)
{
    const Lens& lens = viewpoint.lens;
    StoredView stored{
        {"choice", viewpoint.key},           {"workload", viewpoint.workload},
        {"scale", viewpoint.scale},          {"value", viewpoint.value},
        {"baseline", lens.baseline},         {"operation", lens.operation},
        {"percentile", lens.percentile},     {"repeat", lens.repeat == 0 ? "" : std::to_string(lens.repeat)},
        {"beside", join(lens.beside, "\n")}, {"layout", viewpoint.columns ? "columns" : ""},
        {"candidate", viewpoint.candidate}};
    if (viewpoint.selection) {
        stored["from"] = fmt::format("{}", viewpoint.selection->from);
        stored["to"] = fmt::format("{}", viewpoint.selection->to);
    }
    if (viewpoint.playhead) {
        stored["at"] = fmt::format("{}", *viewpoint.playhead);
    }
    std::erase_if(stored, [](const auto& entry) { return entry.second.empty(); });
    return stored;
}

Viewpoint viewpointOf(const StoredView& stored)
{
    const auto text = [&](const char* key) { return stored.contains(key) ? stored.at(key) : std::string(); };
    Viewpoint viewpoint{.key = text("choice"),
                        .workload = text("workload"),
                        .scale = text("scale"),
                        .value = text("value"),
                        .lens = {.baseline = text("baseline"),
                                 .operation = text("operation"),
                                 .percentile = percentileNamed(text("percentile")).value_or(Lens().percentile),
                                 .repeat = std::max(numberIn<int>(text("repeat")).value_or(0), 0)},
                        .columns = text("layout") == "columns",
                        .candidate = text("candidate"),
                        .playhead = numberIn<double>(text("at"))};
    const std::string beside = text("beside");
    for (const std::string_view key : split(beside, '\n')) {
        if (!key.empty()) {
            viewpoint.lens.beside.emplace_back(key);
        }
    }
    const std::optional<double> from = numberIn<double>(text("from"));
    const std::optional<double> to = numberIn<double>(text("to"));
    if (from && to && *from < *to) {
        viewpoint.selection = {*from, *to};
    }
    return viewpoint;
}

std::optional<std::string> percentileNamed(std::string_view text)
{
    std::string plain = replaceAll(replaceAll(lowerCase(text), ",", "."), "%", "");
    plain = trim(plain);
    if (plain == "max") {
        return plain;
    }
    const std::optional<double> percent = numberIn<double>(trim(plain).substr(plain.starts_with('p') ? 1 : 0));
    const std::string name = fmt::format("p{}", percent.value_or(0));
    return percent > 0 && percent < 100 && Metric::named("read." + name) ? std::optional(name) : std::nullopt;
}

} // namespace fg
