#include "core/store/histogram_blob.h"

#include "core/measure/error.h"
#include "core/measure/packing.h"
#include "core/store/rice.h"
#include "core/store/zstd_frame.h"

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
    const std::optional<std::string> frame = zstdFrameOf(bytes);
    return frame ? compressed + *frame : plain + bytes;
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
        if (std::optional<std::string> bytes = contentOfFrame(blob.substr(1), largestUnpacked)) {
            return std::move(*bytes);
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
