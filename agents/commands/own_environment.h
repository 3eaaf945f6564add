#pragma once

namespace fg {

/// What the dynamic agent sets for itself alone. It is spelt so that it can be told from a user's, which commands keep.
inline constexpr const char* silentCufileLog = "CUFILE_LOGFILE_PATH=/dev/./null";

} // namespace fg
