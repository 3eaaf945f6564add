#include "app/cli/commands.h"
#include "app/cli/interrupts.h"
#include "app/cli/json_parts.h"
#include "app/cli/progress_line.h"
#include "app/cli/table.h"
#include "core/report/verification.h"

#include <algorithm>

namespace fg {
namespace {

std::vector<PrintedDigest> digestsNamed(const std::vector<std::string>& sources)
{
    std::vector<PrintedDigest> all;
    for (const std::string& source : sources) {
        std::error_code unknown;
        std::vector<PrintedDigest> found = digestsIn(source);
        if (found.empty() || std::filesystem::exists(source, unknown)) {
            found = digestsInFile(source);
        }
        for (PrintedDigest& each : found) {
            if (std::ranges::find(all, each.digest, &PrintedDigest::digest) == all.end()) {
                all.push_back(std::move(each));
            }
        }
    }
    return all;
}

std::string jsonOf(const Verification& verification)
{
    Json runs = Json::array();
    for (const VerifiedRun& run : verification.runs) {
        runs.push_back({{"id", run.run == 0 ? Json() : Json(run.run)},
                        {"uuid", textOrNull(run.uuid)},
                        {"outcome", nameOf(run.outcome)},
                        {"digest", textOrNull(run.digest)},
                        {"detail", textOrNull(run.detail)}});
    }
    return print(Json{{"passed", verification.passed}, {"runs", runs}});
}

/// Only the runs of which there is something to say.
std::string tableOf(const Verification& verification)
{
    Table table({">Run", "What", "Outcome", "Why"});
    bool any = false;
    for (const VerifiedRun& run : verification.runs) {
        if (!run.detail.empty()) {
            table.add({run.run == 0 ? "" : std::to_string(run.run), run.label.empty() ? run.uuid : run.label,
                       std::string(nameOf(run.outcome)), run.detail});
            any = true;
        }
    }
    return (any ? table.text() + '\n' : "") + verification.summary + '\n';
}

} // namespace

Exit verifyCommand(const Arguments& arguments)
{
    const Interrupts interrupts;
    const Verification verification = verify(arguments.evaluation, digestsNamed(arguments.sources), interrupts.token(),
                                             ProgressLine("Verifying").teller());
    fmt::print("{}", arguments.json ? jsonOf(verification) : tableOf(verification));
    return verification.passed ? Exit::Done : Exit::Failed;
}

} // namespace fg
