#pragma once

#include "core/plan/plan.h"
#include "core/plan/ready_scenarios.h"
#include "core/plan/section.h"

namespace fg {

/// What `workload` or `beside` stands for: one of the plan's by name, a table of its own, or else `ready`, if that has
/// a preset. Only a single workload with a fixed warm-up will do.
NamedWorkload readScenarioWorkload(const Section& scenario, std::string_view key, const Plan& plan,
                                   ReadyScenario::Workload ready);

/// The settings of the workload under `key`, with some of them changed.
WorkloadSettings withChanges(const Section& scenario, std::string_view key, const NamedWorkload& workload,
                             SettingTexts changes);

bool isOneCheckpoint(const WorkloadSettings& settings);

} // namespace fg
