#include "agents/telemetry/probes/dcgm_text.h"

#include "agents/telemetry/probes/exposition.h"
#include "core/record/signals/gpus.h"

#include <array>

namespace fg {
namespace {

struct DcgmField {
    const char* metric;
    const char* signal;
    double scale;
};

constexpr std::array fields{
    DcgmField{"DCGM_FI_DEV_GPU_UTIL", sig::gpuUtilisationPercent, 1},
    DcgmField{"DCGM_FI_PROF_SM_ACTIVE", sig::gpuActivePercent, 100},
    DcgmField{"DCGM_FI_DEV_FB_USED", sig::gpuMemoryBytes, mib},
    DcgmField{"DCGM_FI_DEV_GPU_TEMP", sig::gpuTemperature, 1},
    DcgmField{"DCGM_FI_DEV_POWER_USAGE", sig::gpuPower, 1},
    DcgmField{"DCGM_FI_DEV_CLOCKS_EVENT_REASONS", sig::gpuThrottledPercent, 0},
    DcgmField{"DCGM_FI_DEV_CLOCK_THROTTLE_REASONS", sig::gpuThrottledPercent, 0},
};

/// Among the reasons: slowed for heat by software, and by hardware.
constexpr std::uint32_t thermalBits = 0x20U | 0x40U;
/// From here up, DCGM's values mean that it has none.
constexpr double firstBlank = 0x7ffffff0;
constexpr std::size_t mostSamples = 512;

bool isIndex(std::string_view text)
{
    return !text.empty() && text.size() <= 3 && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Under MIG each instance repeats its GPU's figures, but has activity and memory of its own.
std::string subjectOf(const MetricSample& sample, std::string_view signal)
{
    std::string subject = "gpu" + std::string(sample.label("gpu"));
    if (const std::string_view instance = sample.label("GPU_I_ID");
        isIndex(instance) && (signal == sig::gpuActivePercent || signal == sig::gpuMemoryBytes)) {
        subject.append("/").append(instance);
    }
    return subject;
}

} // namespace

std::vector<std::pair<Signal, double>> parseDcgmPage(std::string_view text)
{
    std::vector<std::string> wanted(fields.size());
    std::ranges::transform(fields, wanted.begin(), &DcgmField::metric);
    std::vector<std::pair<Signal, double>> values;
    for (const MetricSample& sample : parseExposition(text, wanted, mostSamples).samples) {
        const auto* field = std::ranges::find(fields, sample.name, &DcgmField::metric);
        if (field != fields.end() && isIndex(sample.label("gpu")) && sample.value >= 0 && sample.value < firstBlank) {
            const double throttled = (static_cast<std::uint32_t>(sample.value) & thermalBits) != 0 ? 100 : 0;
            values.emplace_back(Signal{field->signal, subjectOf(sample, field->signal)},
                                field->scale == 0 ? throttled : sample.value * field->scale);
        }
    }
    return values;
}

} // namespace fg
