#pragma once

#include <string>

/// cuFile's codes say little, and its log much. It would leave that in cufile.log wherever the agent runs, so it is
/// kept in memory, unless the node's environment names a file.
namespace fg::cufile {

/// Call it before any thread starts.
void silenceLog();
/// Call it before the driver is opened.
void captureLog();

/// Forgets all so far. Without that, the log grows with every request that fails.
void clearLog();
/// " Its log says: ...", with the latest errors. Empty if there are none.
std::string loggedErrors();

} // namespace fg::cufile
