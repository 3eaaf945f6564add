#include "core/settings/serving.h"

#include "core/measure/units.h"
#include "core/settings/kinds.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// The deepest queue that one worker is given, as in `block`.
constexpr std::uint64_t mostPerWorker = 4096;

} // namespace

std::vector<Setting> withServingSettings(std::vector<Setting> own)
{
    using enum SettingType;
    own.insert(own.end(),
               {
                   optionalSetting({"rate", Decimal, "", "0.001", "10000000",
                                    "Arrivals per second per node. Leave it out to keep every place busy."}),
                   optionalSetting({.name = "arrivals",
                                    .type = Choice,
                                    .byDefault = "poisson",
                                    .help = "Whether arrivals at a `rate` come at random, or evenly spaced.",
                                    .choices = {"poisson", "even"}}),
                   {"concurrency", Count, "16", "1", "4096", "Places per worker. What finds none free waits for one."},
                   {"workers", Count, "1", "1", "256", "Threads per node."},
               });
    return withCommonSettings(std::move(own));
}

void checkServingSettings(const WorkloadSettings& settings, std::string_view widthKey)
{
    const std::uint64_t perWorker = settings.count("concurrency") * settings.count(widthKey);
    if (perWorker > mostPerWorker) {
        throw SettingError("concurrency",
                           fmt::format("concurrency times {} is {}, and a worker can keep {} requests in "
                                       "flight. Lower concurrency, and use more workers.",
                                       widthKey, perWorker, mostPerWorker));
    }
    if (const std::uint64_t depth = perWorker * settings.count("workers"); depth > mostInFlight) {
        throw SettingError("concurrency",
                           fmt::format("concurrency times {} times workers is {}, and a node can keep {} "
                                       "requests in flight. Lower one of them.",
                                       widthKey, depth, mostInFlight));
    }
    requireEffect(settings, "arrivals", settings.isSet("rate"), "a rate");
}

SettingTexts servingFlatOut(const WorkloadSettings& settings, std::string_view widthKey, Bytes request)
{
    const std::uint64_t workers = settings.count("workers");
    return {{"block_size", spell(request)},
            {"queue_depth", std::to_string(settings.count("concurrency") * settings.count(widthKey))},
            {"workers", std::to_string(workers)},
            {"dataset_size", spell(Bytes{std::max<std::uint64_t>(gib, workers * request.count)})}};
}

} // namespace fg
