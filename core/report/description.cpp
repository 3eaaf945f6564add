#include "core/report/description.h"

#include "core/analysis/result.h"
#include "core/analysis/stall_words.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/time_text.h"
#include "core/settings/trace.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// "4 KiB" for "4KiB".
std::string spaced(const Stream& stream, std::string_view key)
{
    std::string text = stream.setting(key);
    const std::size_t unit = text.find_first_not_of("0123456789.");
    return unit == 0 || unit == std::string::npos || text.find(':') != std::string::npos ? text
                                                                                         : text.insert(unit, " ");
}

/// An estimate's words are rounded up, so they serve only where that changes nothing.
std::string lengthText(Duration length)
{
    return length % (length < 10min ? 1s : 60s) == 0ns ? timeText(length) : format(length);
}

std::string block(const Run& run)
{
    const Stream& stream = run.lead();
    const std::size_t reads = countSetting(run, "read_percent");
    const std::string pure = reads == 0 ? "writes" : "reads";
    const std::string rate = spaced(stream, "rate");
    return fmt::format("Each node issues {} {} of {}, {} at a time, {}.", stream.setting("pattern"),
                       reads % 100 == 0 ? pure : fmt::format("reads ({}%) and writes", reads),
                       spaced(stream, "block_size"), countSetting(run, "queue_depth") * countSetting(run, "workers"),
                       rate.empty() ? "as fast as it can" : "at " + rate + (rate.ends_with("/s") ? "" : " a second"));
}

std::string training(const Run& run)
{
    const Stream& stream = run.lead();
    std::string text =
        fmt::format("A data loader feeds {} on each node. A GPU computes for {} on each batch of {} of {}.",
                    plural(countSetting(run, "gpus"), gpuNounOf(run)), spaced(stream, "step_time"),
                    plural(countSetting(run, "batch_size"), "sample"), spaced(stream, "sample_size"));
    if (!stream.setting("checkpoint.size").empty()) {
        text += fmt::format(" Every {} the job saves {}, while the GPUs {}.", spaced(stream, "checkpoint.every"),
                            spaced(stream, "checkpoint.size"),
                            stream.setting("checkpoint.mode") == "sync" ? "wait" : "go on");
    }
    return text;
}

std::string trace(const WorkloadSettings& settings)
{
    const std::string speed = settings.isSet("speed") ? fmt::format(" divided by {}", settings.decimal("speed")) : "";
    const std::string widening = wideningIn(settings);
    return fmt::format(
        "A trace of {}, is replayed {}, {}. The nodes share out its ranks, and each has its own files.{}",
        describe(traceFactsOf(settings)), replaysOnce(settings) ? "once" : "again and again",
        settings.choice("timing") == "recorded" ? "at the recorded times" + speed : "as fast as possible",
        widening.empty() ? "" : " " + widening);
}

std::string purposeOf(const Run& run)
{
    const std::optional<WorkloadSettings> settings = settingsOf(run);
    if (!settings) {
        return {};
    }
    if (run.lead().kind == "block") {
        return block(run);
    }
    if (isTrace(*settings)) {
        return trace(*settings);
    }
    return run.lead().kind == "training" ? training(run) : std::string(settings->kind().help);
}

} // namespace

std::string descriptionOf(const Run& run)
{
    const Timeline& timeline = run.lead().timeline;
    std::string text = purposeOf(run);
    // One save, restore or pass takes as long as it takes.
    if ((run.lead().kind != "checkpoint" || !run.lead().setting("every").empty()) &&
        run.lead().setting("loop") != "false") {
        text += fmt::format(" A run measures {}{}.", lengthText(timeline.duration),
                            timeline.warmup > 0ns ? ", after " + lengthText(timeline.warmup) + " of warm-up" : "");
    }
    return std::string(
        trim(text + (usesNullEngine(run) ? "" : " " + cacheNote(run).substr(0, cacheNote(run).find(". ") + 1))));
}

} // namespace fg
