#include "core/transfer/export_offers.h"

#include "core/query/evidence_run.h"

#include <fmt/core.h>

namespace fg {

ExportOffers readExportOffers(const std::filesystem::path& evaluation)
{
    ExportOffers offers{.names = freeExportNames(evaluation)};
    for (const Run& run : chosenRuns(StoreReader(evaluation).runs(), {})) {
        offers.runs.push_back({run.id, run.candidate, run.lead().workload, run.scale,
                               fmt::format("{} · {} · {} · {} · repeat {} · {}", run.id, run.candidate,
                                           run.lead().workload, run.scale, run.repeat, originText(run))});
    }
    return offers;
}

std::vector<std::filesystem::path> freeExportNames(const std::filesystem::path& evaluation)
{
    const std::string stem = (evaluation.parent_path() / evaluation.stem()).string();
    std::vector<std::filesystem::path> names;
    for (const ExportFormat& format : exportFormats()) {
        std::filesystem::path& name = names.emplace_back(fmt::format("{}{}", stem, format.ending));
        std::error_code unknown;
        for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(name, unknown)); ++number) {
            name = fmt::format("{}-{}{}", stem, number, format.ending);
        }
    }
    return names;
}

} // namespace fg
