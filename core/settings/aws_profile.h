#pragma once

#include "core/settings/aws_credentials.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace fg {

/// By their names in lower case.
using AwsProfile = std::map<std::string, std::string, std::less<>>;

/// One profile of an AWS credentials or config file. None if it has no such profile. Throws BadInput, which names
/// `file` and a line, and quotes nothing of it.
std::optional<AwsProfile> parseAwsProfile(std::string_view bytes, std::string_view profile, const std::string& file);

/// The profile that is read when a plan names `chosen`, which may be empty.
std::string awsProfileName(std::string_view chosen, const VariableSource& variable = environmentVariable);
/// Whether the keys then come from the variables, and not from that profile.
bool takesKeysFromVariables(std::string_view chosen, const VariableSource& variable = environmentVariable);

} // namespace fg
