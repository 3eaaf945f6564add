#pragma once

#include <filesystem>

namespace fg {

/// Whether the folder has as many authorities under their hashes as in its ca-certificates.crt. That is how Debian and
/// Ubuntu keep them, unless someone has added to the bundle by hand.
bool holdsBundleByHash(const std::filesystem::path& folder);

/// The node's own authorities as a folder, from which OpenSSL reads only the one that it needs. Null without one.
/// libcurl otherwise parses the whole bundle for each new connection, which holds up all of a worker's requests.
const char* hashedAuthorities();

} // namespace fg
