#include "core/measure/text.h"
#include "core/settings/gpu_use.h"
#include "core/settings/kinds.h"
#include "core/settings/needless_setting.h"
#include "core/settings/notations.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::optional<std::string> canonicalGpuList(std::string_view text)
{
    try {
        return cpuList().canonical(text);
    } catch (const BadInput&) {
        throw BadInput(fmt::format("{} is not a list of GPUs. Write one like \"0-3,6\".", quote(text)));
    }
}

void checkGpuEngine(const WorkloadSettings& settings)
{
    const std::string_view engine = settings.choice("engine");
    requireEffect(settings, "require_direct", engine == "cufile", "engine = \"cufile\"");
    requireEffect(settings, "buffer_gpus", isGpuEngine(engine), "engine = \"cuda\" or \"cufile\"");
    if (!isGpuEngine(engine)) {
        return;
    }
    if (const std::string_view kind = settings.kind().name; kind == "metadata" || kind == "trace") {
        throw SettingError(
            "engine",
            fmt::format("engine: a {} workload has no data that is meant for a GPU. Leave engine out.", kind));
    }
    if (settings.isOn("local_first")) {
        throw SettingError("local_first", "local_first: the copy to the candidate would pass through GPU memory, which "
                                          "no job's does. Leave out local_first, or engine.");
    }
    if (engine == "cufile" && settings.choice("cache") != "direct") {
        throw SettingError(
            "cache",
            "cache: cuFile has a direct path only with O_DIRECT. Set cache = \"direct\", or engine = \"cuda\".");
    }
    if (settings.isOn("real_gpus") && settings.isSet("buffer_gpus")) {
        throw SettingError("buffer_gpus",
                           "buffer_gpus: with real_gpus each GPU reads its own batches. Leave buffer_gpus out.");
    }
}

} // namespace

Setting optionalSetting(Setting setting)
{
    setting.silentAtDefault = true;
    return setting;
}

Setting switchSetting(std::string_view name, std::string_view help)
{
    return optionalSetting(
        {.name = name, .type = SettingType::Choice, .byDefault = "false", .help = help, .choices = {"false", "true"}});
}

Setting datasetSizeSetting()
{
    return shrinking({"dataset_size", SettingType::Size, "1GiB", "4KiB", "1PiB",
                      "Data per node, so that each node's load is the same at every scale."});
}

Setting shrinking(Setting setting)
{
    setting.shrinks = true;
    return setting;
}

void requireEffect(const WorkloadSettings& settings, std::string_view key, bool hasEffect, std::string_view needs)
{
    if (!hasEffect && settings.isSet(key)) {
        throw NeedlessSetting(
            key, fmt::format("{0}: it has no effect without {1}. Set that, or leave {0} out.", key, needs));
    }
}

std::vector<Setting> withCommonSettings(std::vector<Setting> own)
{
    using enum SettingType;
    own.insert(
        own.end(),
        {
            {.name = "cache",
             .type = Choice,
             .byDefault = "direct",
             .help = "The nodes' page cache: bypassed with O_DIRECT, emptied first, or filled first.",
             .choices = {"direct", "cold", "warm"}},
            optionalSetting(
                {.name = "engine",
                 .type = Choice,
                 .byDefault = "auto",
                 .help = "How requests reach the kernel. `auto` takes io_uring or `sync`, a thread "
                         "pool. `cuda` and `cufile` go [to GPU memory](gpudirect.md). `null` touches no storage.",
                 .choices = {"auto", "io_uring", "aio", "sync", "null", "cuda", "cufile"}}),
            switchSetting("require_direct", "With `cufile`: the run fails unless the direct path is proven."),
            optionalSetting({.name = "buffer_gpus",
                             .type = Choice,
                             .byDefault = "nearest",
                             .help = "With `cuda` or `cufile`: the GPUs over which the buffers are spread. `nearest` "
                                     "is to the device or network card.",
                             .choices = {"nearest", "all"},
                             .notation = {"CUDA's numbers like \"0-3,6\"", canonicalGpuList}}),
            optionalSetting({.name = "poll",
                             .type = Choice,
                             .byDefault = "none",
                             .help = "`spin` never lets a worker sleep. `device` has io_uring poll the device in place "
                                     "of interrupts. Both take a whole CPU for each worker.",
                             .choices = {"none", "spin", "device"}}),
            optionalSetting({.name = "pin",
                             .type = Choice,
                             .byDefault = "auto",
                             .help = "`auto` keeps workers on the NUMA node of the device or network card, where that "
                                     "is known. With a list, the workers take one CPU each, in turn.",
                             .choices = {"auto", "none"},
                             .notation = cpuList()}),
            {"warmup", Time, "5s", "0s", "24h", "Load before the measurement; it is stored but not counted."},
            switchSetting("until_steady",
                          "After `warmup`, go on warming up until throughput is steady, for at most 25 rounds."),
            optionalSetting({"steady_round", Time, "60s", "100ms", "1h", "The length of one such round."}),
            {"duration", Time, "30s", "100ms", "168h", "The measured time."},
            // Only a record here: the plan's reader divides, so settings that are rebuilt are not divided again.
            optionalSetting({"shrink", Count, "1", "1", "1000000",
                             "Divides the amounts of data, to [fit a small lab](presets.md#shrink)."}),
        });
    return own;
}

void checkCommonSettings(const WorkloadSettings& settings)
{
    const std::string_view engine = settings.choice("engine");
    const bool direct = settings.choice("cache") == "direct";
    if (engine == "aio" && !direct) {
        throw SettingError("engine", "engine: aio keeps requests in flight only with O_DIRECT. Set cache = \"direct\", "
                                     "or leave engine out.");
    }
    if (settings.isSet("poll") && settings.choice("poll") == "device" &&
        (!direct || (engine != "auto" && engine != "io_uring"))) {
        throw SettingError("poll", "poll: a device can be polled only by io_uring, with O_DIRECT. Set engine = "
                                   "\"io_uring\" and cache = \"direct\", or poll = \"spin\".");
    }
    checkGpuEngine(settings);
    requireEffect(settings, "steady_round", settings.isOn("until_steady"), "until_steady = true");
}

} // namespace fg
