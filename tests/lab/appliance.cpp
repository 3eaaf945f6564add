#include "tests/lab/appliance.h"

#include "core/measure/error.h"

#include <fmt/core.h>
#include <sys/mount.h>

namespace fg::lab {

std::string Appliance::obstacle()
{
    return ::access("/dev/fuse", R_OK | W_OK) == 0 ? "" : "the simulated appliance needs root, or access to /dev/fuse";
}

Appliance::Appliance(const Behaviour& general, const std::vector<Behaviour>& exceptions)
{
    std::filesystem::create_directory(backing());
    std::filesystem::create_directory(mountPoint());
    server_ =
        std::make_unique<Process>(std::vector<std::string>{binary("feedgauge-appliance"), backing(), mountPoint()},
                                  ProcessOptions{.endSignal = SIGTERM});
    awaitReady();
    program(general, exceptions);
}

Appliance::~Appliance()
{
    server_.reset();
    // A server that crashed has left its mount behind.
    ::umount2(mountPoint().c_str(), MNT_DETACH);
}

void Appliance::program(const Behaviour& general, const std::vector<Behaviour>& exceptions)
{
    std::vector<Behaviour> behaviours{general};
    behaviours.insert(behaviours.end(), exceptions.begin(), exceptions.end());
    server_->write(spell(behaviours) + '\n');
    awaitReady();
}

std::vector<Request> Appliance::requests() const
{
    const std::string output = server_->output();
    return parseRequests(std::string_view(output).substr(output.rfind(fmt::format("ready {}\n", programs_))));
}

void Appliance::awaitReady()
{
    if (!server_->waitFor(fmt::format("ready {}\n", ++programs_))) {
        throw Error("the simulated appliance does not answer: " + server_->errors());
    }
}

} // namespace fg::lab
