#include "agents/program.h"

#include "agents/faults/guard.h"
#include "agents/link/relay.h"
#include "core/wire/messages.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <csignal>
#include <string_view>
#include <vector>

namespace fg {

int runAgent(int argc, char** argv)
{
    try {
        const std::vector<std::string_view> arguments(argv + 1, argv + argc);
        if (arguments.size() == 1 && arguments[0] == "--version") {
            fmt::print("feedgauge-agent, protocol {}\n", wire::protocolVersion);
            return 0;
        }
        if (arguments.size() == 1 && arguments[0] == guardArgument) {
            guardFault();
            return 0;
        }
        if (arguments.size() != 2 || arguments[0] != "relay") {
            fmt::print(stderr, "feedgauge starts this program on each node; there is no need to run it by hand.\n"
                               "Usage: feedgauge-agent relay SESSION | --version\n");
            return 2;
        }
        // Both then come back as errors from the call that caused them.
        std::ignore = std::signal(SIGPIPE, SIG_IGN);
        std::ignore = std::signal(SIGXFSZ, SIG_IGN);
        for (const auto resource : {RLIMIT_NOFILE, RLIMIT_MEMLOCK}) {
            if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
                limit.rlim_cur = limit.rlim_max;
                setrlimit(resource, &limit);
            }
        }
        relay(arguments[1]);
        return 0;
    } catch (const std::exception& error) {
        std::ignore = std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

} // namespace fg
