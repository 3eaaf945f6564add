#include "tests/lab/workbench.h"

#include "core/measure/error.h"

#include <fmt/core.h>

#include <ranges>

namespace fg::lab {

void Workbench::setPlan(const PlanParts& parts) const
{
    std::string text =
        parts.sshd != nullptr ? fmt::format("[ssh]\nconfig = '{}'\n", parts.sshd->config().string()) : "";
    text += fmt::format("[[node]]\nhost = '{}'\n[run]\n{}\n", parts.hosts, parts.run);
    char name = 'A';
    for (const std::filesystem::path& path : parts.candidates) {
        text += fmt::format("[[candidate]]\nname = '{}'\npath = '{}'\n", name++, path.string());
    }
    writeFile(plan(), text + "[[workload]]\nname = 'work'\n" + parts.workload + '\n');
}

Outcome Workbench::command(std::vector<std::string> arguments) const
{
    arguments.insert(arguments.begin(), binary("feedgauge"));
    return lab::run(arguments, options);
}

Json Workbench::json(std::vector<std::string> arguments) const
{
    arguments.emplace_back("--json");
    const Outcome outcome = command(std::move(arguments));
    if (outcome.status != 0) {
        throw Error(outcome.errors);
    }
    return Json::parse(outcome.output);
}

Json Workbench::measure() const
{
    if (const Outcome outcome = run(); outcome.status != 0) {
        throw Error(outcome.errors);
    }
    return runs().back();
}

std::unique_ptr<Process> Workbench::start() const
{
    return std::make_unique<Process>(
        std::vector<std::string>{binary("feedgauge"), "run", plan(), "--store", evaluation()}, options);
}

std::unique_ptr<Process> Workbench::startAndMeasure(double seconds) const
{
    std::unique_ptr<Process> process = start();
    const auto measuring = [&] {
        const Json stored = runs();
        return !stored.empty() && stored.back()["state"] == "running" && stored.back()["seconds"] >= seconds;
    };
    if (!process->waitFor("[1/") || !eventually(measuring)) {
        throw Error("the run did not start: " + process->errors());
    }
    return process;
}

std::vector<std::filesystem::path> datasetFiles(const std::filesystem::path& candidate)
{
    std::map<int, std::filesystem::path> byNumber;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(candidate / fmt::format("feedgauge-{}-local", getuid()))) {
        const std::string name = entry.path().filename();
        if (entry.is_regular_file() && name.find_first_not_of("0123456789") == std::string::npos &&
            !byNumber.emplace(std::stoi(name), entry.path()).second) {
            throw Error(fmt::format("{} holds more than one dataset.", candidate.string()));
        }
    }
    const auto files = std::views::values(byNumber);
    return {files.begin(), files.end()};
}

std::string readDataset(const std::filesystem::path& candidate)
{
    std::string data;
    for (const std::filesystem::path& file : datasetFiles(candidate)) {
        data += readFile(file);
    }
    return data;
}

std::vector<pid_t> agentsOn(const Sshd& sshd)
{
    return processesNaming((sshd.home() / ".cache/feedgauge/").string());
}

} // namespace fg::lab
