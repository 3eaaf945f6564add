#include "core/store/last_plan.h"

#include "core/store/opening.h"
#include "core/store/schema.h"
#include "core/store/writer_lock.h"

namespace fg {

std::string lastPlanOf(const std::filesystem::path& evaluation)
{
    const Opening opening = openToRead(evaluation, WriterLock::isHeld(evaluation));
    requireReadable(*opening.database);
    return selectLastPlan(*opening.database);
}

std::string selectLastPlan(Database& database)
{
    Query row = database.query("SELECT text FROM plan WHERE text != '' "
                               "ORDER BY id IS (SELECT plan FROM evaluation) DESC, id DESC LIMIT 1");
    return row.next() ? std::string(row.bytes(0)) : "";
}

} // namespace fg
