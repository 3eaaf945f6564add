#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/run.h"
#include "tests/lab/appliance/operations.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <array>
#include <csignal>
#include <iostream>
#include <thread>

namespace fg::lab {
namespace {

constexpr std::string_view usage = R"(Usage: feedgauge-appliance BACKING MOUNTPOINT [SETTING...] [+ SETTING...]...

Shows the directory BACKING at MOUNTPOINT as storage with known behaviour, until Ctrl-C or SIGTERM.
A "+" starts another rule. A path follows the last rule that matches it, and takes nothing from the others.
Each line on standard input replaces all rules, and is answered by "ready" and a count.

Example: feedgauge-appliance data mnt read-latency=2ms + only=node4 read-latency=50ms

Settings:
)";

/// Threads inherit all of this. It keeps the time at which a request is answered close to the time that is due.
void favourPunctuality()
{
    ::prctl(PR_SET_TIMERSLACK, 1);
    const sched_param priority{.sched_priority = 1};
    ::sched_setscheduler(0, SCHED_FIFO, &priority);
}

void allowManyFiles()
{
    rlimit files{};
    ::getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
}

sigset_t blockEndingSignals()
{
    sigset_t ending;
    ::sigemptyset(&ending);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        ::sigaddset(&ending, number);
    }
    ::pthread_sigmask(SIG_BLOCK, &ending, nullptr);
    // In a shell's background, reading the terminal must not stop the file system.
    std::ignore = std::signal(SIGTTIN, SIG_IGN);
    return ending;
}

fuse* mount(Volume& volume, const std::string& mountPoint)
{
    std::string name = "feedgauge-appliance";
    std::string options = fmt::format("-ofsname=simulated,subtype={}", split(simulatedMountType, '.').back());
    std::array words{name.data(), options.data()};
    fuse_args arguments{.argc = words.size(), .argv = words.data()};
    const fuse_operations operations = volumeOperations();
    fuse* system = fuse_new(&arguments, &operations, sizeof operations, &volume);
    if (system == nullptr || fuse_mount(system, mountPoint.c_str()) != 0) {
        throw Error(fmt::format("cannot mount on {}. Give an existing directory, and run as root or with access to "
                                "/dev/fuse.",
                                mountPoint));
    }
    return system;
}

void serveRequests(fuse* system)
{
    // Each request in flight sleeps on a thread of its own, so this is the greatest depth.
    fuse_loop_config* config = fuse_loop_cfg_create();
    fuse_loop_cfg_set_max_threads(config, 2048);
    fuse_loop_mt(system, config);
    fuse_loop_cfg_destroy(config);
    ::kill(::getpid(), SIGTERM);
}

void followInput(Rules& rules)
{
    int programs = 1;
    std::cout << "ready 1\n" << std::flush;
    for (std::string line; std::getline(std::cin, line);) {
        try {
            rules.program(parseBehaviours(line));
            std::cout << fmt::format("ready {}\n", ++programs) << std::flush;
        } catch (const BadInput& error) {
            std::cerr << error.what() << '\n';
        }
    }
}

[[noreturn]] void serve(const std::string& backing, const std::string& mountPoint, const std::string& settings)
{
    Volume volume{.backing = Descriptor(::open(backing.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC))};
    if (!volume.backing) {
        throw BadInput(fmt::format("cannot open {}: {}. Give an existing directory.", backing, systemMessage(errno)));
    }
    volume.rules.program(parseBehaviours(settings));
    ::umask(0);
    allowManyFiles();
    favourPunctuality();
    const sigset_t ending = blockEndingSignals();
    fuse* system = mount(volume, mountPoint);
    std::thread(serveRequests, system).detach();
    std::thread(followInput, std::ref(volume.rules)).detach();

    int received = 0;
    ::sigwait(&ending, &received);
    volume.rules.program({});
    fuse_unmount(system);
    // Threads may be asleep in long latencies. Exiting fails their requests at once.
    ::_exit(0);
}

} // namespace
} // namespace fg::lab

int main(int argc, char** argv)
try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() < 2 || words[0].starts_with('-')) {
        std::cout << fg::lab::usage << fg::lab::describeBehaviour();
        return words.size() == 1 && (words[0] == "--help" || words[0] == "-h") ? 0 : 2;
    }
    fg::lab::serve(words[0], words[1], fg::join(std::span(words).subspan(2), " "));
} catch (const std::exception& error) {
    std::cerr << "feedgauge-appliance: " << error.what() << '\n';
    return 1;
}
