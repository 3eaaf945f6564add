#pragma once

#include "core/plan/inventory/roster.h"

// What Ansible's two forms have in common.
namespace fg::inventory {

/// Takes "gpu[01:16:2]", "db-[a:f]" and "gpu01:2222" as well as what a plan takes.
std::vector<Roster::Id> addAnsibleHosts(Roster& roster, std::string_view pattern);

/// None for the many variables that say nothing of use here.
std::optional<Fact> factOfVariable(Roster& roster, std::string_view name);

/// Puts everything under "all", and draws roles from the groups' names.
void finishAnsibleGroups(Roster& roster);

} // namespace fg::inventory
