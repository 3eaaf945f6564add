#include "core/report/report.h"

#include "core/decision/cluster_topics.h"
#include "core/decision/gpu_paths.h"
#include "core/decision/imported_topic.h"
#include "core/decision/job_topic.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/report/sections.h"

#include <algorithm>
#include <array>
#include <ctime>

namespace fg {
namespace {

template <Topic (*TopicOf)(const Grounds&)>
Topic fromGrounds(const Material& material)
{
    return TopicOf(material.grounds);
}

/// It has one or the other.
struct Writer {
    std::string_view name;
    Topic (*alone)(const Material&) = nullptr;
    doc::Blocks (*last)(const Material&, std::span<const Part>) = nullptr;
};

/// reportSections() gives their titles and order.
constexpr auto writers = std::to_array<Writer>({
    {.name = "summary", .last = summarySection},
    {"requirements", fromGrounds<requirementsTopic>},
    {"job", fromGrounds<jobTopic>},
    {"brief", fromGrounds<briefTopic>},
    {"match", matchSection},
    {"results", resultsSection},
    {"scaling", fromGrounds<scalingTopic>},
    {"nodes", [](const Material& material) { return nodesTopic(material.grounds, NodeDetail::Stragglers); }},
    {"checkpoints", checkpointsSection},
    {"gpu_paths", fromGrounds<gpuPathsTopic>},
    {"interference", interferenceSection},
    {"failure", fromGrounds<failureTopic>},
    {"causes", causesSection},
    {"alerts", alertsSection},
    {"telemetry", telemetrySection},
    {"figures", figuresSection},
    {"fit", fromGrounds<fitTopic>},
    {"claims", fromGrounds<claimsTopic>},
    {"imported", fromGrounds<importedTopic>},
    {"cost", fromGrounds<costTopic>},
    {"growth", fromGrounds<growthTopic>},
    {"network", fromGrounds<networkTopic>},
    {.name = "untested", .last = untestedSection},
    {"acceptance", fromGrounds<acceptanceTopic>},
    {"signatures", signaturesSection},
    {"method", methodSection},
    {"runs", runsSection},
    {"digests", digestsSection},
    {"rerun", rerunSection},
});
constexpr std::string_view firstOfAppendix = "method";

const Writer& writerOf(std::string_view name)
{
    return *std::ranges::find(writers, name, &Writer::name);
}

std::vector<Part> partsOf(const Material& material, std::span<const std::string> without)
{
    std::vector<Part> parts;
    int number = 0;
    char letter = 0;
    for (const SectionName& section : reportSections()) {
        material.proceed();
        const Writer& writer = writerOf(section.name);
        Part& part = parts.emplace_back(Part{.name = section.name,
                                             .title = section.title,
                                             .leftOut = std::ranges::find(without, section.name) != without.end()});
        if (writer.alone != nullptr && !part.leftOut) {
            part.topic = writer.alone(material);
        }
        letter = section.name == firstOfAppendix ? 'A' : letter;
        if (writer.last != nullptr || !part.topic.blocks.empty()) {
            part.number = letter != 0 ? std::string(1, letter++) : std::to_string(++number);
        }
    }
    return parts;
}

std::string subtitleOf(const Snapshot& snapshot, std::size_t imported)
{
    std::vector<const Run*> runs;
    for (const Run& run : snapshot.runs) {
        if (run.leadStream == 0) {
            runs.push_back(&run);
        }
    }
    const char* none = imported > 0 ? "no measured runs" : "no runs";
    return "Storage evaluation · " + plural(snapshot.candidates.size(), "candidate") + " · " +
           (runs.empty() ? none : plural(runs.size(), "run") + " of " + datesOf(runs)) +
           (imported > 0 ? " · " + plural(imported, "imported run") : "");
}

std::vector<std::string> marksOf(const Material& material)
{
    std::vector<std::string> marks;
    if (!material.simulated.empty()) {
        marks.emplace_back(material.allSimulated ? "Simulated data" : "Partly simulated data");
    }
    if (const std::optional<std::string>& vendor = material.grounds.audience.vendor) {
        marks.push_back("Copy for " + *vendor);
    }
    if (material.grounds.audience.hideHosts) {
        marks.emplace_back("Host names hidden");
    }
    return marks;
}

std::string today()
{
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    localtime_r(&now, &parts);
    std::array<char, 16> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F", &parts)};
}

} // namespace

const Part& partNamed(std::span<const Part> parts, std::string_view name)
{
    return *std::ranges::find(parts, name, &Part::name);
}

doc::Document composeReport(const std::filesystem::path& evaluation, const ReportOptions& options,
                            const std::stop_token& stop)
{
    const Grounds grounds(evaluation, options.audience);
    Term report = termIn(grounds.terms, "report");
    report.values.try_emplace("title", grounds.title.empty() ? "Storage evaluation" : grounds.title);
    if (options.letterPaper) {
        report.values["paper"] = *options.letterPaper ? "Letter" : "A4";
    }
    const std::vector<std::string> without =
        sectionsToLeaveOut(report.text("without") + ',' + join(options.without, ","));
    const Material material(grounds, report, stop);
    const std::vector<Run> imported = importedRunsOf(grounds);
    doc::Document document{.title = report.text("title"),
                           .subtitle = subtitleOf(grounds.snapshot, imported.size()),
                           .author = report.text("author"),
                           .date = "Printed " + (options.date.empty() ? today() : options.date),
                           .marks = marksOf(material),
                           .logo = report.text("logo"),
                           .letterPaper = report.text("paper") == "Letter"};
    const std::vector<Part> parts = partsOf(material, without);
    for (const Part& part : parts) {
        if (!part.number.empty()) {
            const Writer& writer = writerOf(part.name);
            document.sections.push_back({std::string(part.name), part.number, std::string(part.title),
                                         writer.last != nullptr ? writer.last(material, parts) : part.topic.blocks});
        }
    }
    document.data = dataTables(material);
    const std::vector<Run> watches = watchesBeside(grounds.snapshot);
    for (const std::vector<Run>* runs : {&grounds.snapshot.runs, &imported, &watches}) {
        for (const Run& run : *runs) {
            if (run.leadStream == 0 && material.digests.contains(run.id)) {
                document.digests.push_back(run.uuid + ' ' + material.digests.at(run.id).text());
            }
        }
    }
    return document;
}

} // namespace fg
