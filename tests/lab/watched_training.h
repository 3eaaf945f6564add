#pragma once

#include "core/measure/error.h"
#include "tests/lab/loop_device.h"
#include "tests/lab/workbench.h"

#include <fmt/core.h>
#include <sys/mount.h>

namespace fg::lab {

/// An ext4 on a loop device of its own, whose counters see nobody else's work.
class QuietDisk : Immovable {
public:
    QuietDisk()
    {
        // Without barriers, a sync does not wait for whatever else the machine's real disk is doing.
        for (const std::vector<std::string>& command :
             {std::vector<std::string>{"mkfs.ext4", "-q", "-E", "lazy_itable_init=0,lazy_journal_init=0",
                                       device_.path()},
              {"mount", "-o", "barrier=0", device_.path(), path()}}) {
            if (const Outcome outcome = run(command); outcome.status != 0) {
                throw Error(outcome.errors);
            }
        }
    }
    ~QuietDisk() { ::umount2(path().c_str(), MNT_DETACH); }

    [[nodiscard]] const std::filesystem::path& path() const { return point_.path(); }

private:
    LoopDevice device_{Bytes{2 * gib}};
    TempDir point_;
};

/// A workbench whose plan has only this machine and a path.
class Watchbench : public Workbench {
public:
    explicit Watchbench(const std::filesystem::path& path, std::string_view every = "1s") : Workbench({})
    {
        writeFile(plan(), fmt::format("[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '{}'\n"
                                      "[telemetry]\nevery = '{}'\n[run]\nrepeats = 1\n",
                                      path.string(), every));
    }

    /// Returns once the watching has begun.
    [[nodiscard]] std::unique_ptr<Process> watch() const
    {
        auto process = std::make_unique<Process>(
            std::vector<std::string>{binary("feedgauge"), "watch", plan(), "--store", evaluation(), "--json"}, options);
        if (!process->waitFor("Watching (")) {
            throw Error(process->errors());
        }
        return process;
    }

    /// Watches the other's plan being run, from before its dataset is written. Gives the profile and the run.
    [[nodiscard]] std::pair<Json, Json> watchRunOf(const Workbench& other) const
    {
        const std::unique_ptr<Process> process = watch();
        Json measured = other.measure();
        process->signal(SIGINT);
        if (process->wait() != 0) {
            throw Error(process->errors());
        }
        return {Json::parse(process->output()).at("jobs").at(0), std::move(measured)};
    }
};

/// It reads 40 MiB a second.
inline std::string trainingThatSaves(int mebibytes, int everySeconds, int forSeconds)
{
    return fmt::format("kind = 'training'\ngpus = 2\nbatch_size = 8\nstep_time = '100ms'\nsample_size = '256KiB'\n"
                       "samples_per_file = 8\ndataset_size = '128MiB'\nwarmup = '0s'\nduration = '{}s'\n"
                       "checkpoint = {{ size = '{}MiB', every = '{}s' }}\n",
                       forSeconds, mebibytes, everySeconds);
}

} // namespace fg::lab
