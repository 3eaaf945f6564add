#pragma once

namespace fg {

/// What the dynamic agent puts in its environment for itself alone, and later changes in place. It is spelt so that it
/// can be told from a user's, which commands keep.
inline char silentCufileLog[64] = "CUFILE_LOGFILE_PATH=/dev/./null";

} // namespace fg
