#include "core/exchange/hdr_log.h"

#include "core/measure/base64.h"
#include "core/measure/packing.h"
#include "core/record/utc.h"

#include <fmt/core.h>
#include <zlib.h>

#include <new>

namespace fg {
namespace {

constexpr std::uint32_t plainCookie = 0x1c849313;
constexpr std::uint32_t compressedCookie = 0x1c849314;
/// With these, HdrHistogram's buckets are exactly ours.
constexpr std::uint32_t significantDigits = 2;
constexpr std::uint64_t lowestValue = 1;
constexpr std::size_t longestComment = 120;

template <class Number>
void appendBigEndian(std::string& bytes, Number value)
{
    for (std::size_t left = sizeof value; left > 0; --left) {
        bytes.push_back(static_cast<char>(value >> (8 * (left - 1))));
    }
}

std::string encoded(const Histogram& histogram)
{
    const std::string counts = hdrCounts(histogram);
    std::string bytes;
    for (const std::uint32_t field : {plainCookie, static_cast<std::uint32_t>(counts.size()), 0U, significantDigits}) {
        appendBigEndian(bytes, field);
    }
    appendBigEndian(bytes, lowestValue);
    appendBigEndian(bytes, static_cast<std::uint64_t>(Histogram::highestIn(Histogram::bucketCount - 1).count()));
    appendBigEndian(bytes, std::bit_cast<std::uint64_t>(1.0));
    return bytes + counts;
}

std::string compressed(const std::string& plain)
{
    uLongf size = compressBound(plain.size());
    std::string packed(size, '\0');
    if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
                 plain.size()) != Z_OK) {
        throw std::bad_alloc();
    }
    std::string bytes;
    appendBigEndian(bytes, compressedCookie);
    appendBigEndian(bytes, static_cast<std::uint32_t>(size));
    return bytes.append(packed, 0, size);
}

std::string percentEncoded(std::string_view text, bool (*stays)(char))
{
    std::string result;
    for (const char letter : text) {
        result += stays(letter) ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
    return result;
}

bool suitsComment(char letter)
{
    return letter >= ' ' && letter <= '~' && letter != '%';
}

bool suitsTag(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '.' || letter == '_' || letter == '-';
}

} // namespace

std::string hdrLogOpening(std::time_t start)
{
    return fmt::format("#[Histogram log format version 1.3]\n#[StartTime: {0}.000 (seconds since epoch), {1}]\n"
                       "#[BaseTime: {0}.000 (seconds since epoch)]\n",
                       start, utcText(start));
}

std::string hdrLogComment(std::string_view text)
{
    const std::string ascii = percentEncoded(text, suitsComment);
    std::string lines;
    // The space keeps someone's name from reading as "#[StartTime:".
    for (std::string_view rest = ascii; !rest.empty();) {
        const std::size_t gap = rest.size() <= longestComment ? rest.size() : rest.rfind(' ', longestComment);
        const bool atGap = gap != std::string_view::npos && gap > 0;
        lines += fmt::format("#{}{}\n", lines.empty() ? " " : "   ", rest.substr(0, atGap ? gap : longestComment));
        rest.remove_prefix(std::min(atGap ? gap + 1 : longestComment, rest.size()));
    }
    return lines;
}

std::string hdrLogRow(std::string_view tag, Duration start, Duration length, const Histogram& histogram)
{
    return fmt::format("Tag={},{:.3f},{:.3f},{:.3f},{}\n", percentEncoded(tag, suitsTag), toSeconds(start),
                       toSeconds(length), static_cast<double>(histogram.max().count()) / 1e6,
                       base64(compressed(encoded(histogram))));
}

std::string hdrCounts(const Histogram& histogram)
{
    Packer ours;
    histogram.pack(ours);
    Unpacker in(ours.bytes());
    const std::uint64_t buckets = in.number();
    if (buckets == 0) {
        return {};
    }
    // No count reaches 2^55, above which HdrHistogram's numbers would differ from Packer's.
    Packer out;
    const auto skip = [&out](std::uint64_t empty) {
        if (empty > 0) {
            out.signedNumber(empty == 1 ? 0 : -static_cast<std::int64_t>(empty));
        }
    };
    skip(in.number());
    in.number(); // The sum and the maximum, for which the log has no place.
    in.number();
    for (std::uint64_t at = 0; at < buckets; ++at) {
        if (const std::uint64_t count = in.number(); count > 0) {
            out.signedNumber(static_cast<std::int64_t>(count));
        } else {
            const std::uint64_t further = in.number();
            skip(further + 1);
            at += further;
        }
    }
    return out.bytes();
}

} // namespace fg
