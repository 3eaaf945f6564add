#include "core/analysis/stall_words.h"

#include "core/analysis/result.h"
#include "core/measure/text.h"

namespace fg {
namespace {

std::string reworded(const std::string& text, const Metric& metric, const Run& run, std::string_view measured)
{
    return metric.unit() == Unit::Percent && onRealGpus(run) ? replaceAll(text, "emulated", measured) : text;
}

} // namespace

bool onRealGpus(const Run& run)
{
    return run.lead().setting("real_gpus") == "true";
}

std::string stallBasisOf(const Run& run)
{
    return GpuKinds{.real = onRealGpus(run)}.basis();
}

std::string gpuNounOf(const Run& run)
{
    return GpuKinds{.real = onRealGpus(run)}.adjective() + " GPU";
}

std::string labelOf(const Metric& metric, const Run& run)
{
    return reworded(metric.label(), metric, run, measuredByCuda);
}

std::string phraseOf(const Metric& metric, const Run& run)
{
    return reworded(metric.phrase(), metric, run, "measured");
}

std::string plainPhraseOf(const Metric& metric)
{
    return metric.unit() == Unit::Percent ? replaceAll(metric.phrase(), "emulated ", "") : metric.phrase();
}

void GpuKinds::add(const Run& run)
{
    if (gpuCount(run) > 0) {
        (onRealGpus(run) ? real : emulated) = true;
    }
}

std::string GpuKinds::basis() const
{
    return real ? std::string(emulated ? "emulated or " : "").append(measuredByCuda) : "emulated";
}

std::string GpuKinds::adjective() const
{
    return real ? std::string(emulated ? "emulated and " : "").append("real") : "emulated";
}

const Run* runWithMostGpus(std::span<const Run> runs)
{
    const Run* most = nullptr;
    for (const Run& run : runs) {
        if (run.counts() && gpuCount(run) > (most != nullptr ? gpuCount(*most) : 0)) {
            most = &run;
        }
    }
    return most;
}

} // namespace fg
