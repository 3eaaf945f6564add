#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace fg {

class Database;

/// A file that runs or claims were imported from.
struct KeptSource {
    std::string sha256;
    /// As at its first import.
    std::string name;
    std::string candidate;
    std::uint64_t size = 0;
};

/// In hexadecimal, as sha256sum prints it.
std::string sha256Of(std::string_view bytes);
/// Of all that `next` gives, until it gives nothing.
std::string sha256OfPieces(const std::function<std::string_view()>& next);

/// In the order of their import. Throws BadInput or Error.
std::vector<KeptSource> keptSourcesOf(const std::filesystem::path& evaluation);
/// Byte for byte. Throws BadInput if the evaluation lacks it, or it has changed.
std::string contentOfSource(const std::filesystem::path& evaluation, const KeptSource& source);

void insertSource(Database& database, const KeptSource& source, std::string_view bytes);
void copySources(const std::filesystem::path& from, Database& to);

} // namespace fg
