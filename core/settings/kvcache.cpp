#include "core/measure/units.h"
#include "core/settings/kinds.h"
#include "core/settings/open_files.h"
#include "core/settings/serving.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr Bytes largestDataset{1024 * tib};

DatasetShape dataset(const WorkloadSettings& settings)
{
    return spreadOverFiles(Bytes{settings.count("users") * roomPerUser(settings).count}, Bytes{mib});
}

void checkSizes(const WorkloadSettings& settings)
{
    if (settings.size("request_size").count % (4 * kib) != 0) {
        throw SettingError("request_size", "request_size: it must be a multiple of 4KiB. Use a size such as \"1MiB\".");
    }
    if (settings.count("min_tokens") > settings.count("max_tokens")) {
        throw SettingError("min_tokens",
                           fmt::format("min_tokens: {} is more than max_tokens, which is {}. Lower it, or "
                                       "raise max_tokens.",
                                       settings.count("min_tokens"), settings.count("max_tokens")));
    }
    if (roomPerUser(settings).count > largestDataset.count / settings.count("users")) {
        throw SettingError("users", fmt::format("users: with {} for each, their contexts take over {} per node. Lower "
                                                "users or max_tokens.",
                                                format(roomPerUser(settings)), spell(largestDataset)));
    }
}

void check(const WorkloadSettings& settings)
{
    checkServingSettings(settings, "requests");
    checkSizes(settings);
    const std::uint64_t places = settings.count("concurrency") * settings.count("workers");
    if (places > settings.count("users")) {
        throw SettingError("concurrency", fmt::format("concurrency times workers is {}, but only {} users take turns. "
                                                      "Lower one of them, or raise users.",
                                                      places, settings.count("users")));
    }
    if (const double computing = settings.decimal("rate") * toSeconds(settings.time("compute_time"));
        computing >= static_cast<double>(places)) {
        throw SettingError("rate",
                           fmt::format("rate: computing alone would take {:.1f} places, and a node has {}, so no "
                                       "storage could keep up. Lower rate or compute_time, or raise concurrency.",
                                       computing, places));
    }
}

SettingTexts flatOut(const WorkloadSettings& settings)
{
    const Bytes longest{roundUp(settings.count("max_tokens") * settings.count("bytes_per_token"), 4 * kib)};
    return servingFlatOut(settings, "requests", std::min(settings.size("request_size"), longest));
}

} // namespace

Bytes roomPerUser(const WorkloadSettings& kvcache)
{
    const std::uint64_t tokens = kvcache.count("max_tokens") + kvcache.count("new_tokens");
    return Bytes{roundUp(tokens * kvcache.count("bytes_per_token"), mib)};
}

WorkloadKind kvcacheKind()
{
    using enum SettingType;
    return {
        .name = "kvcache",
        .help = "Turns of a conversation, each of which restores its context, computes, and appends the new tokens. "
                "It gives the latency of whole restores.",
        .settings = withServingSettings({
            shrinking({"bytes_per_token", Size, "128KiB", "1B", "64MiB", "The keys and values of one token."}),
            {"min_tokens", Count, "512", "1", "10000000", "The context with which a conversation starts."},
            {"max_tokens", Count, "25000", "1", "10000000", "The longest context. After it, the user starts anew."},
            {"new_tokens", Count, "256", "1", "1000000", "What each turn appends."},
            {"users", Count, "70", "1", "1000000", "Users per node. Each has room for the longest context."},
            {"compute_time", Time, "100ms", "0s", "10min", "From a turn's restore to its append. It keeps its place."},
            {"request_size", Size, "1MiB", "4KiB", "256MiB", "The largest single read or write."},
            {"requests", Count, "8", "1", "256", "Reads or writes that one turn keeps in flight."},
        }),
        .check = check,
        .dataset = dataset,
        .governingMetric = [](const WorkloadSettings&) { return std::string("restore.p99"); },
        .flatOut = flatOut,
    };
}

} // namespace fg
