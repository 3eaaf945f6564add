#pragma once

#include "core/plan/plan.h"

// What the names that sites give to their hosts, groups and roles say about them.
namespace fg::inventory {

/// "rack1" or "Rack_A", but not "rackspace" or "racks".
bool namesRack(std::string_view name);
/// Of a node that people log in to or that runs the cluster: "login1", "mg_managements", "slurm-master".
bool namesService(std::string_view name);
/// "gpu_nodes", "mg_computes", "slurm-node".
bool namesWorkers(std::string_view name);
/// None for a role that says nothing of use. Client stands for a service.
std::optional<Role> statedRole(std::string_view role);

} // namespace fg::inventory
