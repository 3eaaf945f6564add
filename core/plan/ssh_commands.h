#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fg {

/// The lines of an ssh config, and of those that it includes, that can make ssh run or load something, each as
/// "FILE:LINE: TEXT". They count whichever host they are for, since only `ssh -G` could tell, and it runs `Match exec`.
/// The user's own ~/.ssh/config has none. Throws BadInput for a config that cannot be looked through.
std::vector<std::string> commandsInSshConfig(const std::filesystem::path& config);

} // namespace fg
