#include "core/exchange/unpacking.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#define ZLIB_CONST
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t blockSize = 256 * kib;
/// Less than this is soon unpacked, however small it was.
constexpr std::uint64_t harmlessSize = 16 * mib;

struct OtherFormat {
    std::size_t offset;
    std::string_view mark;
    std::string_view problem;
};

constexpr std::string_view unpackIt = "this is packed in another way than gzip. Unpack it, and name what it holds.";
constexpr auto otherFormats = std::to_array<OtherFormat>({
    {0, "PK\x03\x04", "this is a workbook or a ZIP archive, not text. Save the sheet as CSV, or unpack the archive."},
    {0, "\xd0\xcf\x11\xe0", "this is a workbook or a document, not text. Save it as CSV or as plain text."},
    {0, "\0\x05\x16\x07"sv,
     "this is an AppleDouble file, with what macOS knows of another file, and no result. Name the file without \"._\" "
     "before its name."},
    {0, "%PDF-", "this is a PDF, not text. Ask for the file that the tool itself wrote."},
    {0, "SQLite format 3", "this is an evaluation or another database, not text. `feedgauge merge` joins evaluations."},
    {0, "\x1f\x8b", "this was packed with gzip twice. Unpack it once."},
    {0, "\x28\xb5\x2f\xfd", unpackIt},
    {0, "\xfd\x37zXZ", unpackIt},
    {4, "1AY&SY", unpackIt},
    {257, "ustar\0"sv, "this is a tar archive. Unpack it, and name what it holds."},
    {257, "ustar  \0"sv, "this is a tar archive. Unpack it, and name what it holds."},
});

std::string tooLarge(Bytes largest)
{
    return fmt::format("the file holds more than {}, the most for its kind. Check that it is the right file, or "
                       "record a shorter one.",
                       spell(largest));
}

std::string unreadable(int code)
{
    return fmt::format("cannot read the file: {}. Name a file that you may read.", systemMessage(code));
}

/// How many bytes at the end may be the start of a character that the next piece completes.
std::size_t unfinishedTail(std::string_view text)
{
    for (std::size_t length = 1; length <= std::min<std::size_t>(3, text.size()); ++length) {
        const std::string_view tail = text.substr(text.size() - length);
        if (static_cast<unsigned char>(tail[0]) >= 0xc0) {
            return characterLength(tail) == 0 ? length : 0;
        }
    }
    return 0;
}

std::size_t lineEndsIn(std::string_view text)
{
    std::size_t count = 0;
    for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
        ++count;
    }
    return count;
}

} // namespace

void refuseSource(const std::filesystem::path& path, std::size_t line, std::string_view problem)
{
    throw BadInput(
        printable(fmt::format("{}{}: {}", path.string(), line == 0 ? "" : fmt::format(":{}", line), problem)));
}

SourceReader::SourceReader(std::filesystem::path path, Bytes largest) : path_(std::move(path)), block_(blockSize, '\0')
{
    // Before it is opened, since opening a device can have effects, and opening a pipe waits.
    struct stat about{};
    if (::stat(path_.c_str(), &about) != 0) {
        refuseSource(path_, 0, unreadable(errno));
    }
    if (S_ISDIR(about.st_mode)) {
        refuseSource(path_, 0, "this is a folder. Name a file in it.");
    }
    if (!S_ISREG(about.st_mode)) {
        refuseSource(path_, 0, "this is a pipe or a device, not a file. Save the text in a file, and name that.");
    }
    size_ = about.st_size;
    if (size_ > largest.count) {
        refuseSource(path_, 0, tooLarge(largest));
    }
    const int opened = ::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (opened < 0) {
        refuseSource(path_, 0, unreadable(errno));
    }
    file_ = Descriptor(opened);
}

std::string_view SourceReader::next()
{
    std::size_t filled = 0;
    // What is appended meanwhile is left, so that the limit holds.
    const std::size_t wanted = std::min<std::uint64_t>(block_.size(), size_ - read_);
    while (filled < wanted) {
        const ssize_t got = ::read(file_.get(), &block_[filled], wanted - filled);
        if (got == 0) {
            break;
        }
        if (got < 0 && errno != EINTR) {
            refuseSource(path_, 0, unreadable(errno));
        }
        filled += std::max<ssize_t>(got, 0);
    }
    read_ += filled;
    return {block_.data(), filled};
}

double SourceReader::shareRead() const
{
    return size_ == 0 ? 1 : static_cast<double>(read_) / static_cast<double>(size_);
}

SourceDecoder::SourceDecoder(std::filesystem::path path, Bytes largest, std::function<std::string_view()> bytes)
    : path_(std::move(path)), largest_(largest), bytes_(std::move(bytes))
{
}

SourceDecoder::~SourceDecoder()
{
    if (gzip_) {
        inflateEnd(gzip_.get());
    }
}

std::string_view SourceDecoder::next()
{
    line_ += lineEndsIn(text_);
    text_.clear();
    for (bool atEnd = false; text_.empty() && !atEnd;) {
        const std::string_view bytes = unpacked();
        unpackedSize_ += bytes.size();
        if (unpackedSize_ > largest_.count) {
            refuseSource(path_, 0, tooLarge(largest_));
        }
        atEnd = bytes.empty();
        undecoded_.append(bytes);
        decode(atEnd);
    }
    if (const std::size_t zero = text_.find('\0'); zero != std::string::npos) {
        refuseSource(path_, line_ + lineEndsIn(std::string_view(text_).substr(0, zero)),
                     "the file has zero bytes, so it is not text, or is damaged. Name the text that the tool wrote.");
    }
    return text_;
}

std::string_view SourceDecoder::unpacked()
{
    if (gzip_) {
        return inflated();
    }
    const std::string_view bytes = bytes_();
    if (unpackedSize_ > 0 || !bytes.starts_with("\x1f\x8b")) {
        return bytes;
    }
    gzip_ = std::make_unique<z_stream>();
    if (inflateInit2(gzip_.get(), MAX_WBITS + 16) != Z_OK) {
        throw std::bad_alloc();
    }
    gzip_->next_in = reinterpret_cast<const Bytef*>(bytes.begin());
    gzip_->avail_in = static_cast<uInt>(bytes.size());
    block_.resize(blockSize);
    return inflated();
}

std::string_view SourceDecoder::inflated()
{
    z_stream& gzip = *gzip_;
    gzip.next_out = reinterpret_cast<Bytef*>(block_.data());
    gzip.avail_out = blockSize;
    const auto filled = [&] { return std::string_view(block_).substr(0, blockSize - gzip.avail_out); };
    while (gzip.avail_out > 0) {
        if (gzip.avail_in == 0) {
            const std::string_view bytes = bytes_();
            gzip.next_in = reinterpret_cast<const Bytef*>(bytes.begin());
            gzip.avail_in = static_cast<uInt>(bytes.size());
        }
        if (!memberIsOpen_ && gzip.avail_in == 0) {
            break;
        }
        const uInt offered = gzip.avail_in;
        const int outcome = inflate(&gzip, Z_NO_FLUSH);
        packedSize_ += offered - gzip.avail_in;
        memberIsOpen_ = outcome != Z_STREAM_END;
        if (outcome == Z_STREAM_END) {
            inflateReset(&gzip); // Files that were joined are one text.
        } else if (outcome != Z_OK) {
            refuseSource(path_, line_ + lineEndsIn(filled()),
                         outcome == Z_BUF_ERROR ? "the file is cut off here: its gzip data has no end. Copy it again."
                                                : "the file's gzip data is damaged, here or before. Copy it again.");
        }
    }
    if (unpackedSize_ > harmlessSize && unpackedSize_ / mostCompression > packedSize_) {
        refuseSource(path_, 0,
                     fmt::format("the file unpacks to more than {} times its size, as no tool's output does. Check "
                                 "that it is the right file. If it is, unpack it first.",
                                 mostCompression));
    }
    return filled();
}

void SourceDecoder::decode(bool atEnd)
{
    const bool first = !std::exchange(begun_, true);
    if (first) {
        for (const auto& [offset, mark, problem] : otherFormats) {
            if (undecoded_.size() > offset && std::string_view(undecoded_).substr(offset).starts_with(mark)) {
                refuseSource(path_, 0, problem);
            }
        }
        if (const Charset charset = charsetOf(undecoded_); charset != Charset::Utf8) {
            wide_.emplace(charset);
        }
    }
    if (wide_) {
        undecoded_ = std::string(wide_->convert(undecoded_, text_));
        if (const bool damaged = undecoded_.size() >= 4; damaged || (atEnd && !undecoded_.empty())) {
            refuseSource(path_, line_ + lineEndsIn(text_),
                         fmt::format("the file's UTF-16 is {} here. Copy it again, or save it as UTF-8.",
                                     damaged ? "damaged" : "cut off"));
        }
    } else {
        const std::size_t whole = undecoded_.size() - (atEnd ? 0 : unfinishedTail(undecoded_));
        std::swap(text_, undecoded_);
        undecoded_.assign(text_, whole);
        text_.resize(whole);
        text_ = asUtf8(std::move(text_));
    }
    if (first && text_.starts_with("\ufeff")) {
        text_.erase(0, 3);
    }
}

} // namespace fg
