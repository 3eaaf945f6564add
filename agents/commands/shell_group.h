#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fg {

/// Runs a line by `sh`, any number of times, in a process group that ends with this object. It also ends if the agent
/// is killed, since its leader only waits for that. Failures throw Error.
class ShellGroup : Immovable {
public:
    struct Orders {
        std::string line;
        /// Its "$1".
        std::string argument;
        /// "NAME=value", in addition to the agent's own.
        std::vector<std::string> environment;
    };

    explicit ShellGroup(Orders orders);
    /// SIGTERM, so that a launcher can end its ranks elsewhere, and after two seconds at most SIGKILL.
    ~ShellGroup();

    /// Gives the exit status, as a shell would. None if `goesOn` said no first: the line is then still running.
    /// Standard output and error both go to `output`.
    std::optional<int> run(const std::function<void(std::string_view)>& output, const std::function<bool()>& goesOn);

    /// For a line that runs beside its caller: it starts, and each `collect` passes on what it has printed since,
    /// without waiting. That gives the exit status once, when it has ended.
    void start();
    std::optional<int> collect(const std::function<void(std::string_view)>& output);

private:
    /// Waits for output or the line's end, for a moment at most.
    std::optional<int> attend(const std::function<void(std::string_view)>& output);
    /// False when there was none.
    bool passOutput(const std::function<void(std::string_view)>& output);

    Orders orders_;
    Descriptor lifeline_;
    pid_t leader_ = 0;
    pid_t running_ = 0;
    Descriptor output_;
    /// Readable once the line has ended. Before Linux 5.3 there is none.
    Descriptor ending_;
};

} // namespace fg
