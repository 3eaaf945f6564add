#include "app/cli/convert_command.h"

#include "core/exchange/conversion.h"
#include "core/exchange/trace/trace_file.h"
#include "core/measure/text.h"
#include "core/plan/trace_table.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

namespace fg {

Exit convertCommand(const ConvertArguments& own)
{
    if (isIoTrace(own.source)) {
        // Nobody knows where the plan will lie, so the table has the whole path.
        const TraceTable table = traceTableFor(own.source, {});
        fmt::print("{}", table.text());
        std::ignore = std::fflush(stdout);
        fmt::print(stderr, "Converted a trace to 1 workload. {}\n", table.summary);
        return Exit::Done;
    }
    std::map<std::string, std::string> given;
    for (const std::string& variable : own.variables) {
        const std::size_t equals = variable.find('=');
        if (equals == 0 || equals == std::string::npos) {
            throw BadInput(
                fmt::format("--set {} gives no variable its value. Write it like --set BS=1m.", quote(variable)));
        }
        given[variable.substr(0, equals)] = variable.substr(equals + 1);
    }
    const auto valueOf = [&](const std::string& name) -> std::optional<std::string> {
        if (given.contains(name)) {
            return given[name];
        }
        const char* value = std::getenv(name.c_str());
        return value == nullptr ? std::nullopt : std::optional<std::string>(value);
    };
    const Conversion conversion = convertSource(readSource(own.source), valueOf);
    fmt::print("{}", tablesOf(conversion));
    std::ignore = std::fflush(stdout);
    fmt::print(stderr, "{}\n", describe(conversion));
    return Exit::Done;
}

} // namespace fg
