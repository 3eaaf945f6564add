#pragma once

#include "core/plan/plan.h"

namespace fg {

/// Everything that the plan would have run: "FILE:LINE: what stands there" for its ssh config, and "on HOST, to do
/// what: COMMAND" for the rest, root and an open port among them. Plans are passed around, so the user sees these
/// first. Finding them runs nothing. Throws BadInput.
std::vector<std::string> commandsIn(const Plan& plan);

/// The one of those that tells of serving `/metrics` beyond loopback.
std::optional<std::string> openPortOf(const Plan& plan);

/// The plan's ssh config, for logging in. Throws BadInput, which lists them, if the plan has commands beyond `allowed`.
std::optional<std::filesystem::path> allowedSshConfig(const Plan& plan, std::span<const std::string> allowed);

} // namespace fg
