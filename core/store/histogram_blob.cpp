#include "core/store/histogram_blob.h"

#include "core/measure/error.h"
#include "core/measure/packing.h"
#include "core/store/rice.h"

#include <zstd.h>

#include <memory>

namespace fg {
namespace {

// The first byte of a blob says how the rest is held.
constexpr char plain = 0;
constexpr char compressed = 1;
constexpr char riceCoded = 2;
constexpr std::size_t largestUnpacked = 192 * kib;
/// Rice coding is slower to read, so it is tried only on the few that come near a kilobyte.
constexpr std::size_t smallEnough = 768;

/// The compressed form, or where that does not pay the plain one.
std::string compress(const std::string& bytes)
{
    thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                       ZSTD_freeCCtx);
    // With no more room than the plain form takes, compression fails exactly when it does not pay.
    std::string blob(1 + bytes.size(), compressed);
    const std::size_t size = ZSTD_compressCCtx(context.get(), &blob[1], bytes.size(), bytes.data(), bytes.size(), 1);
    return ZSTD_isError(size) != 0 ? plain + bytes : blob.substr(0, 1 + size);
}

std::string expand(std::string_view blob)
{
    if (blob.starts_with(plain)) {
        return std::string(blob.substr(1));
    }
    if (blob.starts_with(riceCoded)) {
        return riceDecode(blob.substr(1), largestUnpacked);
    }
    if (blob.starts_with(compressed)) {
        const std::string_view frame = blob.substr(1);
        thread_local const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                                           ZSTD_freeDCtx);
        const std::uint64_t claimed = ZSTD_getFrameContentSize(frame.data(), frame.size());
        std::string bytes(std::min<std::uint64_t>(claimed, largestUnpacked), '\0');
        if (ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), frame.data(), frame.size()) ==
            bytes.size()) {
            return bytes;
        }
    }
    throw Error("a histogram cannot be unpacked");
}

} // namespace

std::string packHistograms(const Tally& tally)
{
    Packer out;
    tally.latency.pack(out);
    tally.service.pack(out);
    tally.lateness.pack(out);
    std::string blob = compress(out.bytes());
    if (blob.size() > smallEnough) {
        if (const std::string other = riceCoded + riceEncode(out.bytes()); other.size() < blob.size()) {
            blob = other;
        }
    }
    return blob;
}

void unpackHistograms(std::string_view blob, Tally& tally)
{
    const std::string bytes = expand(blob);
    Unpacker in(bytes);
    tally.latency = Histogram::unpack(in);
    tally.service = Histogram::unpack(in);
    tally.lateness = Histogram::unpack(in);
    in.expectEnd();
}

} // namespace fg
