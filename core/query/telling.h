#pragma once

#include <string>
#include <string_view>
#include <vector>

// Which words give a vendor or a machine away.
namespace fg {

inline constexpr const char* hiddenWord = "(hidden)";

/// False for one letter, a small number, and the everyday words of the trade. Those say nothing of anybody, and to hide
/// "storage" in "Training storage" would show that a rival is called so.
bool isTelling(std::string_view word);

/// A name as paths and hasty notes have it: "Müller & Söhne" also as "mueller-soehne" and "mullersohne".
std::vector<std::string> spellingsOf(std::string_view name);

/// The machines that a mount's source names: "nas1" and "10.0.0.2" in "nas1,10.0.0.2@tcp:/export".
std::vector<std::string> serversIn(std::string_view source);

/// The endpoints in a run's path, as URLs and as hosts. None unless it is a bucket's.
std::vector<std::string> serversOfBucket(std::string_view storedPath);
/// Those, the bucket's path, and its name if that tells.
std::vector<std::string> namesOfBucket(std::string_view storedPath);

/// Without what is an address by its form: IP addresses, user@host, and host.domain.tld.
std::string withoutAddresses(std::string_view text);

} // namespace fg
