#include "core/record/search.h"

#include "core/measure/units.h"
#include "core/record/gpu_time.h"

#include <fmt/core.h>

#include <charconv>

namespace fg {
namespace {

constexpr std::string_view before = "gpus at ";
constexpr std::string_view after = "% busy";

double amountOf(const Interval& interval, std::string_view counter)
{
    const auto found = interval.counters.find(counter);
    return found == interval.counters.end() ? 0 : static_cast<double>(found->second);
}

} // namespace

std::string searchKey(std::int64_t busy)
{
    return fmt::format("{}{}{}", before, spellThousandths(busy), after);
}

std::optional<double> busySought(const Run& run)
{
    if (!run.sweep || !run.sweep->key.starts_with(before) || gpusOf(run) == 0) {
        return std::nullopt;
    }
    const std::string_view rest = std::string_view(run.sweep->key).substr(before.size());
    double percent = 0;
    const char* end = std::from_chars(rest.begin(), rest.end(), percent).ptr;
    const bool sound = std::string_view(end, rest.end()) == after && percent > 0 && percent <= 100;
    return sound ? std::optional(percent) : std::nullopt;
}

std::uint64_t gpusOf(const Run& trial)
{
    const std::string text = trial.lead().setting("gpus");
    std::uint32_t gpus = 0;
    std::from_chars(text.data(), text.data() + text.size(), gpus);
    return gpus;
}

double busyPercent(const Interval& interval)
{
    const double busy = amountOf(interval, busyCounterIn(interval));
    return busy > 0 ? 100 * busy / (busy + amountOf(interval, stallCounterIn(interval))) : 0;
}

} // namespace fg
