#include "app/cli/import_command.h"

#include "app/cli/blocks_text.h"
#include "app/cli/interrupts.h"
#include "app/cli/json_parts.h"
#include "app/cli/progress_line.h"
#include "core/transfer/import.h"

#include <fmt/core.h>

namespace fg {

namespace fs = std::filesystem;

Exit importCommand(const ImportArguments& own, const Arguments& arguments)
{
    const Interrupts interrupts;
    const std::vector<fs::path> sources(arguments.sources.begin(), arguments.sources.end());
    const ImportPreview preview = previewImport(sources, interrupts.token(), ProgressLine("Reading").teller());
    if (own.dryRun) {
        fmt::print("{}Nothing was stored.\n", blocksText(blocksOf(preview)));
        return Exit::Done;
    }
    const ImportOutcome outcome = importInto(arguments.evaluation, preview,
                                             {.candidate = own.candidate, .workload = own.workload, .run = own.run},
                                             interrupts.token(), ProgressLine("Importing").teller());
    if (arguments.json) {
        fmt::print("{}", print(Json{{"added", outcome.added},
                                    {"already_there", outcome.alreadyThere},
                                    {"claims_added", outcome.claimsAdded},
                                    {"claims_already_there", outcome.claimsAlreadyThere},
                                    {"notes", outcome.notes}}));
        return Exit::Done;
    }
    const bool addedAny = !outcome.added.empty() || outcome.claimsAdded > 0;
    fmt::print("{}{}\n", addedAny ? blocksText(blocksOf(preview)) : "", describe(outcome));
    // The preview's own notes come first, and are among its blocks.
    for (const std::string& note : std::span(outcome.notes).subspan(preview.notes.size())) {
        fmt::print("{}\n", note);
    }
    return Exit::Done;
}

} // namespace fg
