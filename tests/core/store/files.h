#pragma once

#include "core/store/writer.h"
#include "tests/lab/files.h"
#include "tests/support/records.h"

#include <sqlite3.h>

namespace fg::test {

/// Through a connection of the test's own, as someone with sqlite3 would. Rows come as "a|b;".
inline std::string sql(const std::filesystem::path& file, const std::string& statements)
{
    sqlite3* connection = nullptr;
    sqlite3_open(file.c_str(), &connection);
    std::string text;
    const auto collect = [](void* out, int count, char** values, char** /*names*/) {
        for (int at = 0; at < count; ++at) {
            static_cast<std::string*>(out)
                ->append(values[at] != nullptr ? values[at] : "NULL")
                .append(at + 1 < count ? "|" : ";");
        }
        return 0;
    };
    if (sqlite3_exec(connection, statements.c_str(), collect, &text, nullptr) != SQLITE_OK) {
        text = sqlite3_errmsg(connection);
    }
    sqlite3_close(connection);
    return text;
}

inline RunId begin(StoreWriter& writer, Run run)
{
    writer.adoptPlan("Trial", "# a plan", std::vector{run.candidate});
    run.state = RunState::Running;
    return writer.beginRun(run);
}

/// Two nodes. In tick t, the first does t + 10 reads and the second 1000.
inline void writeRun(const std::filesystem::path& file, std::int64_t ticks, bool finish = true)
{
    StoreWriter writer(file);
    begin(writer, makeRun("A", 1, 2));
    for (std::int64_t tick = -2; tick < ticks; ++tick) {
        writer.add(0, makeTick(tick, tick + 10, 1ms));
        writer.add(1, makeTick(tick, 1000, 3ms));
    }
    writer.flush();
    if (finish) {
        writer.endRun(RunState::Complete, "");
    }
}

inline std::size_t filesIn(const lab::TempDir& folder)
{
    return static_cast<std::size_t>(std::distance(std::filesystem::directory_iterator(folder.path()), {}));
}

} // namespace fg::test
