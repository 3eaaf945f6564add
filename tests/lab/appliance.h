#pragma once

#include "core/measure/immovable.h"
#include "tests/lab/behaviour.h"
#include "tests/lab/files.h"
#include "tests/lab/process.h"
#include "tests/lab/requests.h"

namespace fg::lab {

/// The simulated appliance, mounted on a new directory. It is thawed and unmounted on destruction, and also when the
/// test crashes.
class Appliance : Immovable {
public:
    /// Why no appliance can be mounted here, or nothing.
    static std::string obstacle();

    explicit Appliance(const Behaviour& general = {}, const std::vector<Behaviour>& exceptions = {});
    ~Appliance();

    [[nodiscard]] std::filesystem::path mountPoint() const { return directory_ / "mount"; }
    /// The same files, with no delays or faults.
    [[nodiscard]] std::filesystem::path backing() const { return directory_ / "backing"; }

    /// Replaces all behaviour, and returns once the new one holds. A path follows the last of these whose `only` it
    /// contains, and takes nothing from the others.
    void program(const Behaviour& general, const std::vector<Behaviour>& exceptions = {});
    /// What rules with `log` have answered since the last program, in the order of the answers.
    [[nodiscard]] std::vector<Request> requests() const;
    /// SIGSTOP is a server that hangs, and SIGCONT its recovery.
    void signal(int number) const { server_->signal(number); }

private:
    void awaitReady();

    TempDir directory_;
    std::unique_ptr<Process> server_;
    int programs_ = 0;
};

} // namespace fg::lab
