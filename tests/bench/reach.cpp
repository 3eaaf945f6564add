#include "tests/bench/reach.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "tests/lab/bastion.h"
#include "tests/lab/workbench.h"

#include <thread>

namespace fg::bench {
namespace {

constexpr std::size_t nodes = 256;

/// The sum of some fields of a line from /proc, which count clock ticks.
double secondsIn(std::string_view line, std::initializer_list<std::size_t> fields)
{
    const std::vector<std::string_view> words = split(trim(line), ' ');
    double ticks = 0;
    for (const std::size_t field : fields) {
        ticks += std::stod(std::string(words.at(field)));
    }
    return ticks / static_cast<double>(::sysconf(_SC_CLK_TCK));
}

/// With that of its children that have ended, as `ssh -G` has.
double cpuSecondsOf(pid_t pid)
{
    const std::string status = lab::readFile(fmt::format("/proc/{}/stat", pid));
    return secondsIn(status.substr(status.rfind(')') + 1), {11, 12, 13, 14});
}

double cpuSecondsOfMachine()
{
    return secondsIn(lab::readFile("/proc/stat").substr(3), {0, 1, 2, 5, 6});
}

std::size_t loginsTo(const lab::Sshd& sshd)
{
    const std::string log = sshd.log();
    return std::ranges::count_if(split(log, '\n'), [](std::string_view line) { return line.starts_with("Accepted "); });
}

/// From the start of `feedgauge run`, with no agent uploaded yet, until all nodes' first second is in the evaluation.
void startAll(Scorecard& scorecard, const lab::Sshd& sshd)
{
    const lab::TempDir disk;
    const lab::Workbench workbench({.sshd = &sshd,
                                    .hosts = fmt::format("node[1-{}]", nodes),
                                    .candidates = {disk.path()},
                                    .workload = "kind = 'block'\nengine = 'null'\nworkers = 1\nrate = 10\n"
                                                "dataset_size = '1MiB'\nwarmup = '0s'\nduration = '5min'"});
    const double machineBefore = cpuSecondsOfMachine();
    const Duration began = monotonicNow();
    const auto process = workbench.start();
    process->waitFor("[1/", 5min);
    const Duration connected = monotonicNow() - began;
    bool started = false;
    while (!started && !process->wait(0s) && monotonicNow() - began < 5min) {
        std::this_thread::sleep_for(500ms);
        const lab::Json runs = workbench.runs();
        started = !runs.empty() && runs.at(0).at("seconds").get<double>() >= 1;
    }
    const Duration taken = monotonicNow() - began;
    if (!started) {
        throw Error("the run did not start: " + process->errors());
    }
    scorecard.add("connected, started and measuring after", format(taken), "under 30 s", taken < 30s);
    Scorecard::note("of which connecting and checking", format(connected));
    Scorecard::note(
        "CPU time: feedgauge, and the machine with all nodes",
        fmt::format("{:.1f} s, {:.1f} s", cpuSecondsOf(process->pid()), cpuSecondsOfMachine() - machineBefore));
    scorecard.add("logins to nodes", std::to_string(loginsTo(sshd)), "one each", loginsTo(sshd) == nodes);
    process->signal(SIGINT);
    process->wait();
}

} // namespace

void manyNodesDirectly(Scorecard& scorecard)
{
    startAll(scorecard, lab::Sshd());
}

void manyNodesThroughABastion(Scorecard& scorecard)
{
    const lab::Sshd bastion(lab::asBastion());
    startAll(scorecard, lab::Sshd({.clientConfig = lab::entryFor("gate", bastion) + "Host node*\nProxyJump gate"}));
    scorecard.add("logins to the bastion", std::to_string(loginsTo(bastion)), "one", loginsTo(bastion) == 1);
}

} // namespace fg::bench
