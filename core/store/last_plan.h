#pragma once

#include <filesystem>
#include <string>

namespace fg {

class Database;

/// The text of the plan that was last run into this very file, whatever was merged into it since. Failing that, the
/// plan that came last; empty if there is none. Throws BadInput or Error.
std::string lastPlanOf(const std::filesystem::path& evaluation);
std::string selectLastPlan(Database& database);

} // namespace fg
