#include "app/cli/commands.h"
#include "app/cli/interrupts.h"
#include "app/cli/progress_line.h"
#include "core/measure/text.h"
#include "core/store/merge.h"

#include <fmt/core.h>

namespace fg {

namespace fs = std::filesystem;

Exit mergeCommand(const Arguments& arguments)
{
    const Interrupts interrupts;
    const std::vector<fs::path> sources(arguments.sources.begin(), arguments.sources.end());
    const std::vector<MergeOutcome> outcomes =
        mergeAll(arguments.evaluation, sources, interrupts.token(), ProgressLine("Merging").teller());
    for (std::size_t index = 0; index < sources.size(); ++index) {
        fmt::print("{}: {}\n", printable(arguments.sources[index]), describe(outcomes[index]));
    }
    return Exit::Done;
}

} // namespace fg
