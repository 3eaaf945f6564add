#include "core/record/gpu_io.h"

#include "core/record/cufile_details.h"

namespace fg {
namespace {

/// The counts are read a moment apart, and nvidia-fs counts whole MiB.
constexpr double share = 0.9;
constexpr double leastTelling = 16.0 * mib;

} // namespace

DirectProof directProofOf(const Interval& node)
{
    const auto count = [&](std::string_view name) {
        const auto found = node.counters.find(name);
        return found != node.counters.end() ? static_cast<double>(found->second) : 0.0;
    };
    if (count(cufilePosixCounter) > 0) {
        return DirectProof::FellBack;
    }
    const double calls = count(cufileCallsCounter);
    const double bytes = count(cufileBytesCounter);
    const double seen = count(cufileNvidiaFsCounter);
    const bool byStatistics = calls > 0 && count(cufileDirectCounter) >= share * calls;
    const double written = count(cufileWrittenCounter);
    const double seenWritten = count(cufileNvidiaFsWrittenCounter);
    const bool byNvidiaFs = bytes >= leastTelling && seen >= share * bytes && seen * share <= bytes &&
                            nvidiaFsCovers(seenWritten, written) && nvidiaFsCovers(seen - seenWritten, bytes - written);
    return byStatistics || byNvidiaFs ? DirectProof::Proven : DirectProof::Unproven;
}

} // namespace fg
