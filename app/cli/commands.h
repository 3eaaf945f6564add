#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace fg {

enum class Exit : std::uint8_t { Done = 0, Failed = 1, BadInput = 2, NotMet = 3, Interrupted = 130 };

/// Whatever the command line can say. Each command reads its own part.
struct Arguments {
    std::string plan;
    std::string evaluation;
    bool json = false;
    bool perNode = false;
    bool noSignals = false;
    bool allowCommands = false;
    bool skipUnreachable = false;
    std::optional<std::string> metrics;
    std::optional<std::string> baseline;
    bool require = false;
    std::optional<std::string> topic;
    std::optional<std::string> claim;
    std::optional<std::string> candidate;
    std::int64_t run = 0;
    std::optional<std::string> reason;
    std::optional<std::string> preset;
    std::vector<std::string> sources;
};

// Results go to standard output, progress to standard error. Failures are thrown.

Exit demoCommand(const Arguments& arguments);
Exit presetsCommand(const Arguments& arguments);
Exit planCommand(const Arguments& arguments);
Exit checkCommand(const Arguments& arguments);
Exit runCommand(const Arguments& arguments);
Exit updateCommand(const Arguments& arguments);
Exit resultsCommand(const Arguments& arguments);
Exit explainCommand(const Arguments& arguments);
Exit compareCommand(const Arguments& arguments);
Exit decideCommand(const Arguments& arguments);
Exit excludeCommand(const Arguments& arguments);
Exit mergeCommand(const Arguments& arguments);
Exit verifyCommand(const Arguments& arguments);
Exit cleanCommand(const Arguments& arguments);
Exit stopCommand(const Arguments& arguments);

/// The names that `decide --topic` takes.
std::string describeTopics();

} // namespace fg
