#include "app/cli/report_command.h"

#include "app/cli/interrupts.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/report/report.h"
#include "core/report/telltale.h"

#include <fmt/core.h>

namespace fg {
namespace {

namespace fs = std::filesystem;

std::optional<bool> isLetter(const std::optional<std::string>& paper)
{
    if (!paper) {
        return std::nullopt;
    }
    const std::string name = lowerCase(*paper);
    if (name != "a4" && name != "letter") {
        throw BadInput(fmt::format("cannot print on {}: there is no such paper. Give a4 or letter.", quote(*paper)));
    }
    return name == "letter";
}

std::vector<std::string> sectionsIn(const std::vector<std::string>& lists)
{
    std::vector<std::string> names;
    for (const std::string& list : lists) {
        for (const std::string_view name : split(list, ',')) {
            if (!trim(name).empty()) {
                names.emplace_back(trim(name));
            }
        }
    }
    return names;
}

void warnOfRivals(std::span<const fs::path> files, const std::vector<std::string>& candidates,
                  const std::string& vendor)
{
    for (const fs::path& file : files) {
        if (const auto rival = rivalNamedIn(file, candidates, vendor)) {
            fmt::print(stderr, "Warning: the name of {} gives away {}. Rename the file before you send it to {}.\n",
                       printable(file.string()), quote(*rival), quote(vendor));
        }
    }
}

} // namespace

std::string describeSections()
{
    std::string text = "Sections that can be left out:";
    for (const SectionName& section : reportSections()) {
        if (section.optional) {
            text += fmt::format("\n  {:<14}{}", section.name, section.title);
        }
    }
    return text;
}

Exit reportCommand(const fs::path& evaluation, const ReportArguments& arguments, const Printer& printer)
{
    const Interrupts interrupts;
    const ReportOptions options{.audience = {arguments.vendor, arguments.hideHosts},
                                .letterPaper = isLetter(arguments.paper),
                                .without = sectionsIn(arguments.without)};
    const std::vector<fs::path> files(arguments.outputs.begin(), arguments.outputs.end());
    for (const fs::path& file : files) {
        printer.check(file);
    }
    printer.save(composeReport(evaluation, options, interrupts.token()), files, interrupts.token());
    for (const fs::path& file : files) {
        fmt::print("Wrote {} ({}).\n", printable(file.string()), format(Bytes{fs::file_size(file)}));
    }
    if (arguments.vendor) {
        fmt::print("Read this copy before you send it: it prints the names that you gave to requirements, workloads "
                   "and features, and your reasons for excluding this vendor's runs.\n");
        warnOfRivals(files, StoreReader(evaluation).candidates(), *arguments.vendor);
    }
    return Exit::Done;
}

} // namespace fg
