// A stand-in for NVML, for tests alone. Its figures are made up. FEEDGAUGE_NVML_STAND_IN, which it reads at every call,
// may hold these words:
//   no-driver, no-gpus, eight-gpus (in place of two)
//   ampere      no GPU has GPM
//   gpm-denied  GPM is there, but gives no samples
//   no-tensor   GPM lacks that one figure
//   closed, mig, lost, hot   of gpu1
#include "agents/loaded/nvml/nvml_abi.h"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>

using namespace fg::nvml;
using namespace std::chrono_literals;

struct fg::nvml::OpaqueDevice {
    unsigned index = 0;
};
struct fg::nvml::OpaqueSample {
    const OpaqueDevice* device = nullptr;
    std::chrono::steady_clock::time_point at;
};

namespace {

constexpr auto invalidArgument = static_cast<Answer>(2);

std::array<OpaqueDevice, 8> devices{{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}}};
std::atomic<int> liveSamples;

bool is(std::string_view word)
{
    const char* words = std::getenv("FEEDGAUGE_NVML_STAND_IN");
    return words != nullptr && std::string_view(words).find(word) != std::string_view::npos;
}

bool is(DeviceHandle device, std::string_view word)
{
    return device->index == 1 && is(word);
}

template <typename Value>
Answer give(DeviceHandle device, Value* into, const Value& value)
{
    if (is(device, "lost")) {
        return Answer::GpuIsLost;
    }
    *into = value;
    return Answer::Success;
}

Answer giveText(char* text, unsigned size, const char* value)
{
    return std::snprintf(text, size, "%s", value) > 0 ? Answer::Success : invalidArgument;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
extern "C" {

void feedgaugeStandIn() {}

int standInLiveSamples()
{
    return liveSamples;
}

Answer nvmlInit_v2()
{
    return is("no-driver") ? Answer::DriverNotLoaded : Answer::Success;
}

const char* nvmlErrorString(Answer answer)
{
    static const std::map<Answer, const char*> words{{Answer::NotSupported, "Not Supported"},
                                                     {Answer::NoPermission, "Insufficient Permissions"},
                                                     {Answer::DriverNotLoaded, "Driver Not Loaded"},
                                                     {Answer::GpuIsLost, "GPU is lost"}};
    return words.contains(answer) ? words.at(answer) : "Invalid Argument";
}

Answer nvmlSystemGetDriverVersion(char* text, unsigned size)
{
    return giveText(text, size, "999.1 (stand-in)");
}

Answer nvmlSystemGetNVMLVersion(char* text, unsigned size)
{
    return giveText(text, size, "13.999.1 (stand-in)");
}

Answer nvmlDeviceGetCount_v2(unsigned* count)
{
    const unsigned usual = is("eight-gpus") ? 8 : 2;
    *count = is("no-gpus") ? 0 : usual;
    return Answer::Success;
}

Answer nvmlDeviceGetHandleByIndex_v2(unsigned index, DeviceHandle* device)
{
    *device = &devices.at(index);
    return is(*device, "closed") ? Answer::NoPermission : Answer::Success;
}

Answer nvmlDeviceGetUtilizationRates(DeviceHandle device, UtilisationRates* rates)
{
    return is(device, "mig") ? Answer::NotSupported : give(device, rates, {100 - device->index, 7});
}

Answer nvmlDeviceGetMemoryInfo_v2(DeviceHandle device, MemoryUse* use)
{
    return use->version != 0x02000028
               ? invalidArgument
               : give(device, use, {use->version, 80ULL << 30U, 1ULL << 30U, 74ULL << 30U, 5ULL << 30U});
}

Answer nvmlDeviceGetTemperature(DeviceHandle device, Sensor /*sensor*/, unsigned* celsius)
{
    return give(device, celsius, is(device, "hot") ? 91U : 54U);
}

Answer nvmlDeviceGetPowerUsage(DeviceHandle device, unsigned* milliwatts)
{
    return give(device, milliwatts, 312'500U);
}

/// Only under its name before driver 535. 0x4 is the cap on power, which is no heat.
Answer nvmlDeviceGetCurrentClocksThrottleReasons(DeviceHandle device, unsigned long long* reasons)
{
    return give(device, reasons, is(device, "hot") ? 0x24ULL : 0x4ULL);
}

Answer nvmlDeviceGetPcieThroughput(DeviceHandle device, PcieWay way, unsigned* kibPerSecond)
{
    return give(device, kibPerSecond, way == PcieWay::Received ? 2048U : 512U);
}

Answer nvmlGpmQueryDeviceSupport(DeviceHandle device, GpmSupport* support)
{
    return support->version != 1 ? invalidArgument : give(device, &support->isSupported, is("ampere") ? 0U : 1U);
}

Answer nvmlGpmSampleAlloc(SampleHandle* sample)
{
    *sample = new OpaqueSample;
    ++liveSamples;
    return Answer::Success;
}

Answer nvmlGpmSampleFree(SampleHandle sample)
{
    delete sample;
    --liveSamples;
    return Answer::Success;
}

Answer nvmlGpmSampleGet(DeviceHandle device, SampleHandle sample)
{
    return is("gpm-denied") ? Answer::NoPermission : give(device, sample, {device, std::chrono::steady_clock::now()});
}

Answer nvmlGpmMetricsGet(GpmQuestion* question)
{
    const OpaqueSample& earlier = *question->earlier;
    const OpaqueSample& later = *question->later;
    if (question->version != 1 || earlier.device != later.device || later.at - earlier.at <= 100ms) {
        return invalidArgument;
    }
    static const std::map<unsigned, double> values{{2, 40}, {5, 25}, {10, 12.5}, {20, 30}, {21, 3000}};
    for (unsigned index = 0; index < question->count; ++index) {
        GpmFigure& figure = question->figures.at(index);
        const auto id = static_cast<unsigned>(figure.id);
        const bool known = values.contains(id) && (id != 5 || !is("no-tensor"));
        figure.answer = known ? Answer::Success : Answer::NotSupported;
        figure.value = known ? values.at(id) + later.device->index : 0;
    }
    return Answer::Success;
}
}
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)
