#include "core/analysis/cufile_proof.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/cufile_details.h"
#include "core/record/gpu_io.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// Empty when there is neither witness.
std::string testimonyOf(const Interval& totals)
{
    const auto count = [&](std::string_view name) { return counterIn(totals, name).value_or(0); };
    if (counterIn(totals, cufileDirectCounter) || counterIn(totals, cufilePosixCounter)) {
        return fmt::format("cuFile's statistics count {} and {} through host memory, for the run's {}",
                           plural(count(cufileDirectCounter), "direct transfer"), count(cufilePosixCounter),
                           plural(count(cufileCallsCounter), "call"));
    }
    if (counterIn(totals, cufileNvidiaFsCounter)) {
        const auto bytes = [&](std::string_view name) { return format(Bytes{count(name)}); };
        const std::string writes =
            fmt::format("; of writes, {} and {}", bytes(cufileNvidiaFsWrittenCounter), bytes(cufileWrittenCounter));
        return fmt::format("nvidia-fs counted {}, where cuFile moved {}{}", bytes(cufileNvidiaFsCounter),
                           bytes(cufileBytesCounter), count(cufileWrittenCounter) > 0 ? writes : "");
    }
    return {};
}

} // namespace

GdsFinding cufileProofOf(const std::string& host, const Interval& totals)
{
    const std::string testimony = testimonyOf(totals);
    if (testimony.empty()) {
        return {GdsPath::Unproven, fmt::format("On {}, cuFile gave no statistics.", host),
                "Install cuFile 1.15 or later.", host};
    }
    GdsFinding finding{.evidence = fmt::format("On {}, {}.", host, testimony), .host = host};
    switch (directProofOf(totals)) {
    case DirectProof::Proven:
        finding.path = GdsPath::Direct;
        break;
    case DirectProof::FellBack:
        finding.path = GdsPath::Fallback;
        finding.remedy = "`gdscheck -p` on that node lists the kinds of storage that have a direct path. Set "
                         "require_direct = true to have such a run fail.";
        break;
    case DirectProof::Unproven:
        finding.path = GdsPath::Unproven;
        break;
    }
    return finding;
}

} // namespace fg
