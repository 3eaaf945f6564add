#pragma once

#include "core/plan/source.h"

namespace fg {

/// Throws PlanError, which repeats none of it, where the text gives a key or a password for a bucket. Comments count,
/// and so does text that is no TOML: an evaluation keeps all of a plan, and other messages quote what is wrong.
void refuseSecrets(const PlanSource& source);

} // namespace fg
