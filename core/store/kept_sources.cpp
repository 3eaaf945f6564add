#include "core/store/kept_sources.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/store/opening.h"
#include "core/store/schema.h"
#include "core/store/writer_lock.h"
#include "core/store/zstd_frame.h"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <array>
#include <utility>

namespace fg {
namespace {

/// A damaged file can claim any size, and no import takes a larger one.
constexpr std::uint64_t largestKept = 64 * mib;

Opening openForSources(const std::filesystem::path& evaluation)
{
    Opening opening = openToRead(evaluation, WriterLock::isHeld(evaluation));
    opening.database->script("BEGIN");
    requireReadable(*opening.database);
    return opening;
}

/// Of a row of all the table's columns.
std::string checkedContent(const Database& database, const Query& row)
{
    const std::string_view stored = row.bytes(4);
    std::optional<std::string> bytes =
        std::ssize(stored) == row.number(3) ? std::string(stored) : contentOfFrame(stored, largestKept);
    if (!bytes || std::ssize(*bytes) != row.number(3) || sha256Of(*bytes) != row.text(0)) {
        database.damaged(fmt::format("its copy of {} has changed", quote(row.text(1))));
    }
    return std::move(*bytes);
}

} // namespace

std::string sha256Of(std::string_view bytes)
{
    return sha256OfPieces([&] { return std::exchange(bytes, {}); });
}

std::string sha256OfPieces(const std::function<std::string_view()>& next)
{
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    bool works = context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1;
    for (std::string_view piece = next(); works && !piece.empty(); piece = next()) {
        works = EVP_DigestUpdate(context.get(), piece.data(), piece.size()) == 1;
    }
    std::array<unsigned char, 32> sum{};
    if (!works || EVP_DigestFinal_ex(context.get(), sum.data(), nullptr) != 1) {
        throw Error("cannot work out a file's digest: OpenSSL offers no SHA-256. Check its configuration.");
    }
    std::string text;
    for (const unsigned char byte : sum) {
        text += fmt::format("{:02x}", byte);
    }
    return text;
}

std::vector<KeptSource> keptSourcesOf(const std::filesystem::path& evaluation)
{
    const Opening opening = openForSources(evaluation);
    std::vector<KeptSource> sources;
    for (Query row = opening.database->query("SELECT sha256, name, candidate, size FROM source ORDER BY rowid");
         row.next();) {
        if (row.number(3) < 0 || std::cmp_greater(row.number(3), largestKept)) {
            opening.database->damaged("the size of a source is out of range");
        }
        sources.push_back({row.text(0), row.text(1), row.text(2), static_cast<std::uint64_t>(row.number(3))});
    }
    return sources;
}

std::string contentOfSource(const std::filesystem::path& evaluation, const KeptSource& source)
{
    const Opening opening = openForSources(evaluation);
    Query row = opening.database->query("SELECT * FROM source WHERE sha256 = ?", source.sha256);
    if (!row.next()) {
        throw BadInput(fmt::format("cannot get {} from {}: a slim copy has no source files. Use the full evaluation.",
                                   quote(source.name), evaluation.string()));
    }
    return checkedContent(*opening.database, row);
}

void insertSource(Database& database, const KeptSource& source, std::string_view bytes)
{
    const std::optional<std::string> frame = zstdFrameOf(bytes);
    database.run("INSERT OR IGNORE INTO source VALUES (?, ?, ?, ?, ?)", source.sha256, source.name, source.candidate,
                 bytes.size(), Blob{frame && frame->size() < bytes.size() ? std::string_view(*frame) : bytes});
}

void copySources(const std::filesystem::path& from, Database& to)
{
    const Opening opening = openForSources(from);
    for (Query row = opening.database->query("SELECT * FROM source ORDER BY rowid"); row.next();) {
        // A wrong copy would keep the right one out for good.
        checkedContent(*opening.database, row);
        to.run("INSERT OR IGNORE INTO source VALUES (?, ?, ?, ?, ?)", row);
    }
}

} // namespace fg
