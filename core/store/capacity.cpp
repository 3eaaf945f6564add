#include "core/store/capacity.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

struct RowLimit {
    const char* noun;
    std::size_t most;
    const char* rowAfter;
};

constexpr std::array rowLimits{
    RowLimit{"run", 50'000, "SELECT 1 FROM run LIMIT 1 OFFSET ?"},
    RowLimit{"candidate", 1000, "SELECT 1 FROM candidate LIMIT 1 OFFSET ?"},
    RowLimit{"bookmark", 2000, "SELECT 1 FROM bookmark LIMIT 1 OFFSET ?"},
    RowLimit{"term", 20'000, "SELECT 1 FROM term LIMIT 1 OFFSET ?"},
};

/// "more than 1000 candidates", or nothing.
std::string excessIn(Database& database)
{
    for (const RowLimit& limit : rowLimits) {
        if (database.number(limit.rowAfter, limit.most) != 0) {
            return "more than " + plural(limit.most, limit.noun);
        }
    }
    return "";
}

} // namespace

void requireWithinCapacity(Database& database)
{
    if (const std::string excess = excessIn(database); !excess.empty()) {
        database.damaged("it has " + excess);
    }
}

void requireRoomToCommit(Database& database)
{
    if (const std::string excess = excessIn(database); !excess.empty()) {
        throw BadInput(fmt::format("cannot add to {}: it would have {}, which is the limit. Begin another evaluation.",
                                   database.file().string(), excess));
    }
}

} // namespace fg
