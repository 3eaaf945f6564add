#include "core/report/printed_digests.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>
#include <unzip.h>

#include <algorithm>
#include <fstream>

namespace fg {
namespace {

constexpr Bytes largestReport{128 * mib};

/// In `shape`, x stands for a hexadecimal digit.
bool hasShape(std::string_view text, std::string_view shape)
{
    return std::ranges::equal(text, shape, [](char letter, char wanted) {
        return wanted == 'x' ? (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'f') : letter == wanted;
    });
}

[[noreturn]] void refuse(const std::filesystem::path& file, std::string_view cause)
{
    throw BadInput(fmt::format("cannot take digests from {}: {}. Name a report as `feedgauge report` wrote it, or a "
                               "text file with the digests from its appendix.",
                               file.string(), cause));
}

/// `read` fills a buffer, and returns how much of it; 0 at the end.
template <class Read>
std::string readAll(const std::filesystem::path& file, Read read)
{
    std::string bytes;
    std::string buffer(mib, '\0');
    while (const std::size_t length = read(buffer)) {
        bytes.append(buffer, 0, length);
        if (bytes.size() > largestReport.count) {
            refuse(file, "it holds more than " + spell(largestReport));
        }
    }
    return bytes;
}

std::string bytesOf(const std::filesystem::path& file)
{
    std::error_code error;
    if (!std::filesystem::is_regular_file(file, error)) {
        refuse(file, error ? error.message() : "it is not a file");
    }
    std::ifstream input(file, std::ios::binary);
    if (!input) {
        refuse(file, systemMessage(errno));
    }
    return readAll(file, [&](std::string& buffer) {
        return static_cast<std::size_t>(input.read(buffer.data(), std::ssize(buffer)).gcount());
    });
}

/// The text of all its cells.
std::string textOfWorkbook(const std::filesystem::path& file)
{
    const std::unique_ptr<void, int (*)(unzFile)> archive(unzOpen64(file.c_str()), unzClose);
    if (!archive || unzLocateFile(archive.get(), "xl/sharedStrings.xml", 1) != UNZ_OK ||
        unzOpenCurrentFile(archive.get()) != UNZ_OK) {
        refuse(file, "it is an archive, but no whole XLSX workbook");
    }
    const std::string xml = readAll(file, [&](std::string& buffer) {
        const int length = unzReadCurrentFile(archive.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
        if (length < 0) {
            refuse(file, "the workbook is damaged");
        }
        return static_cast<std::size_t>(length);
    });
    std::string text;
    bool inTag = false;
    for (const char letter : xml) {
        if (letter == '<' || letter == '>') {
            inTag = letter == '<';
        } else if (!inTag) {
            text += letter;
        }
    }
    return text;
}

} // namespace

std::vector<PrintedDigest> digestsIn(std::string_view text)
{
    constexpr std::string_view uuidShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    constexpr std::size_t half = digestHalfLength;
    const std::string digestShape = std::string(half, 'x') + '-' + std::string(half, 'x');

    std::string kept = lowerCase(text);
    std::erase_if(kept, [](char letter) {
        return static_cast<signed char>(letter) <= ' ' || letter == ',' || letter == ';' || letter == '"';
    });
    const std::string_view letters = kept;

    std::vector<PrintedDigest> found;
    std::map<std::string_view, std::size_t> places;
    for (std::size_t dash = letters.find('-', half); dash != std::string::npos; dash = letters.find('-', dash + 1)) {
        const std::size_t start = dash - half;
        const std::string_view digest = letters.substr(start, digestShape.size());
        if (!hasShape(digest, digestShape)) {
            continue;
        }
        const auto [place, isNew] = places.try_emplace(digest, found.size());
        if (isNew) {
            found.push_back({.digest = {std::string(digest.substr(0, half)), std::string(digest.substr(half + 1))}});
        }
        const std::string_view before = letters.substr(start - std::min(start, uuidShape.size()), uuidShape.size());
        if (start >= uuidShape.size() && hasShape(before, uuidShape)) {
            found[place->second].uuid = before;
        }
    }
    return found;
}

std::vector<PrintedDigest> digestsInFile(const std::filesystem::path& file)
{
    const std::string bytes = bytesOf(file);
    if (bytes.starts_with("SQLite format")) {
        refuse(file, "it is an evaluation");
    }
    std::vector<PrintedDigest> digests = digestsIn(bytes.starts_with("PK\3\4") ? textOfWorkbook(file) : bytes);
    if (digests.empty()) {
        refuse(file, bytes.starts_with("%PDF") ? "its metadata has none, as when another program has saved it"
                                               : "there are none in it");
    }
    return digests;
}

} // namespace fg
