#include "app/cli/commands.h"
#include "app/cli/interrupts.h"
#include "app/cli/progress_line.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/store/merge.h"
#include "core/store/slim.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

namespace fs = std::filesystem;

using Progress = std::function<void(double)>;

struct Format {
    std::string_view name;
    std::string_view help;
    void (*write)(const fs::path& evaluation, const fs::path& output, const std::stop_token&, const Progress&);
};

constexpr std::array formats{
    Format{"slim", "A small evaluation without per-node ticks, to mail. Same whole-run figures; it holds all prices.",
           [](const fs::path& evaluation, const fs::path& output, const std::stop_token& stop,
              const Progress& progress) { writeSlimCopy(evaluation, output, stop, progress); }},
};

} // namespace

std::string describeFormats()
{
    std::string text = "Formats:";
    for (const Format& each : formats) {
        text += fmt::format("\n  {:<8}{}", each.name, each.help);
    }
    return text;
}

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

Exit exportCommand(const Arguments& arguments)
{
    const auto* chosen = std::ranges::find(formats, lowerCase(arguments.format), &Format::name);
    if (chosen == formats.end()) {
        throw BadInput(fmt::format("cannot export as {}: there is no such format. Name one of these.\n{}",
                                   quote(arguments.format), describeFormats()));
    }
    const Interrupts interrupts;
    chosen->write(arguments.evaluation, arguments.output, interrupts.token(), ProgressLine("Exporting").teller());
    fmt::print("Wrote {} ({}).\n", printable(arguments.output), format(Bytes{fs::file_size(arguments.output)}));
    return Exit::Done;
}

} // namespace fg
