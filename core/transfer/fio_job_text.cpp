#include "core/transfer/fio_job_text.h"

#include "core/exchange/comments.h"
#include "core/exchange/fio/job_options.h"
#include "core/exchange/fio/job_writing.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// fio's limit for all jobs of one file.
constexpr std::uint64_t mostProcesses = 4096;

using Options = std::vector<FioOption>;

std::uint64_t processesOf(const Options& options)
{
    return options.empty() ? 0 : JobOptions(options).number("numjobs", 1).value_or(1);
}

void addSection(std::vector<std::string>& lines, const std::string& name, const char* start, const Options& options)
{
    lines.insert(lines.end(), {"[" + name + "]", start});
    for (const FioOption& option : options) {
        lines.push_back(option.value.empty() ? option.name : option.name + "=" + option.value);
    }
    lines.emplace_back();
}

std::string obstacleOf(const WorkloadSettings& settings, const FioTarget& target)
{
    if (settings.kind().name != "block") {
        return fmt::format("fio can repeat a \"block\" workload, but has nothing like the kind \"{}\"",
                           settings.kind().name);
    }
    return fioObstacle(settings, target);
}

} // namespace

bool fitsJobFile(std::string_view path)
{
    return path.starts_with('/') && path.size() <= 1024 && path.find_first_of("#;$\\\n") == std::string_view::npos &&
           trim(path) == path && printable(path) == path;
}

FioJobText::FioJobText(std::string_view seed) : folder_("feedgauge-fio-" + hashText(seed).substr(0, 8)) {}

std::string FioJobText::sectionFor(std::string_view name)
{
    std::string base = printable(name, 100);
    std::ranges::replace_if(
        base, [](char letter) { return std::string_view("[]#;$\n").find(letter) != std::string_view::npos; }, '_');
    // fio keeps 127 bytes of a name, wherever that cuts a character.
    for (std::size_t letters = 99; base.size() > 110; --letters) {
        base = printable(base, letters);
    }
    std::string section = lowerCase(base).starts_with("global") ? "job " + base : base;
    for (int count = 2; std::ranges::count(sections_, section) > 0; ++count) {
        section = fmt::format("job {} {}", base, count);
    }
    return sections_.emplace_back(section);
}

void FioJobText::add(const Repeatable& work, const Place& place, Omissions& omissions)
{
    const bool isMix = work.members.size() > 1;
    std::vector<Options> datasets;
    std::vector<Options> jobs;
    std::vector<std::vector<std::string>> differences;
    std::uint64_t processes = processes_;
    for (const Repeatable::Member& member : work.members) {
        // As in a run, each member of a mix but the first has a dataset of its own.
        const FioTarget target{.place = place.path.empty() ? fmt::format("${{{}}}", pathVariable)
                                                           : replaceAll(place.path, ":", "\\:"),
                               .prefix = jobs.empty() ? folder_ + "/" : fmt::format("{}/{}-", folder_, jobs.size()),
                               .isDevice = place.isDevice,
                               .autoEngine = isMix ? "" : place.engine};
        if (const std::string obstacle = obstacleOf(member.settings, target); !obstacle.empty()) {
            omissions.add(work.name, obstacle);
            return;
        }
        processes += processesOf(datasets.emplace_back(fioDatasetOptions(member.settings, target)));
        processes += processesOf(jobs.emplace_back(fioJobOptions(member.settings, target, isMix)));
        differences.push_back(fioDifferences(member.settings, target));
    }
    if (processes > mostProcesses) {
        omissions.add(work.name,
                      fmt::format("one job file holds {} processes, so export it with --run", mostProcesses));
        return;
    }
    processes_ = processes;
    ++workloads_;
    std::vector<std::string> names;
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        names.push_back(sectionFor(isMix ? work.name + ": " + work.members[index].name : work.name));
        if (!datasets[index].empty()) {
            JobOptions dataset(datasets[index]);
            datasets_[dataset.peek("filename_format")] =
                Bytes{*dataset.number("filesize") * *dataset.number("nrfiles") * *dataset.number("numjobs")};
            addSection(lines_, sectionFor("data for " + names.back()), "stonewall", datasets[index]);
        }
    }
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        if (!differences[index].empty()) {
            lines_.emplace_back("# Where fio will differ in the next job:");
        }
        for (const std::string& difference : differences[index]) {
            addComment(lines_, difference, "#   ");
        }
        addSection(lines_, names[index], index == 0 ? "stonewall" : "new_group", jobs[index]);
    }
}

Bytes FioJobText::space() const
{
    Bytes all;
    for (const auto& [name, size] : datasets_) {
        all.count += size.count;
    }
    return all;
}

std::string FioJobText::text(std::span<const std::string> lead, std::string_view name) const
{
    std::vector<std::string> lines;
    const auto paragraph = [&](std::string_view words) {
        addComment(lines, words);
        lines.emplace_back("#");
    };
    std::ranges::for_each(lead, paragraph);
    const bool isPlain = std::ranges::all_of(name, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_';
    });
    lines.push_back(fmt::format("#   fio --output-format=json+ --output=result.json {}", isPlain ? name : "THIS_FILE"));
    lines.insert(lines.end(), {"#   feedgauge import EVALUATION result.json --candidate NAME", "#"});
    paragraph("This is the load of one node. An imported result matches the measured run only while the options, and "
              "each job's description, stay as they are; directory may change.");
    paragraph("With --client, fio reports the wrong options for a job that follows one with numjobs over 1, and such a "
              "result cannot match.");
    if (!datasets_.empty()) {
        paragraph(
            fmt::format("fio writes only in the folder {}, which it makes in that directory. The \"data for\" jobs "
                        "fill it with {} and report nothing. Remove it when you are done.",
                        folder_, format(space())));
    }
    lines.emplace_back("# Where fio will differ in every job:");
    for (const char* difference :
         {"It does not check the data that it reads, or whether the client or a cache was the limit.",
          "Its lat figures run from before submission, as feedgauge's do. Its clat figures leave submission out.",
          "It does not keep its jobs on the NUMA node of the drive or network card."}) {
        addComment(lines, difference, "#   ");
    }
    return join(lines, "\n") + "\n\n" + join(lines_, "\n");
}

} // namespace fg
