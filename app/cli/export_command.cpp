#include "app/cli/export_command.h"

#include "app/cli/interrupts.h"
#include "app/cli/progress_line.h"
#include "core/measure/text.h"

#include <fmt/core.h>

namespace fg {

Exit exportCommand(const std::filesystem::path& evaluation, const ExportArguments& arguments)
{
    const ExportFormat& format = exportFormatNamed(arguments.format);
    const Interrupts interrupts;
    const std::vector<std::string> sentences =
        exportAs(format, {evaluation, arguments.output, arguments.options, interrupts.token(),
                          ProgressLine("Exporting").teller()});
    for (const std::string& sentence : sentences) {
        fmt::print("{}\n", printable(sentence));
    }
    return Exit::Done;
}

} // namespace fg
