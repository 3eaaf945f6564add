#include "workloads/kinds.h"

#include "core/settings/workload_settings.h"

#include <algorithm>

namespace fg {
namespace {

struct Maker {
    std::string_view kind;
    Workloads (*make)(const WorkloadSettings&, std::uint64_t seed, const Job&);
};

constexpr std::array makers{
    Maker{"block", makeBlock},       Maker{"training", makeTraining}, Maker{"checkpoint", makeCheckpoint},
    Maker{"metadata", makeMetadata}, Maker{"vector", makeVector},     Maker{"kvcache", makeKvcache},
    Maker{"trace", makeTrace},
};

} // namespace

Workloads makeWorkloads(const WorkloadSettings& settings, std::uint64_t seed, const Job& job)
{
    const auto* maker = std::ranges::find(makers, settings.kind().name, &Maker::kind);
    if (maker == makers.end()) {
        throw std::logic_error("a kind of workload has settings but no row among the makers");
    }
    return maker->make(settings, seed, job);
}

} // namespace fg
