#pragma once

#include "core/measure/decoding.h"
#include "core/measure/descriptor.h"
#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <filesystem>
#include <functional>
#include <optional>

struct z_stream_s; // NOLINT(readability-identifier-naming): zlib's.

namespace fg {

/// Text that repeats one line over and over shrinks to about a 300th, and real files to a 30th.
inline constexpr std::uint64_t mostCompression = 400;

/// Throws BadInput that names the file and the line. With 0 it names no line.
[[noreturn]] void refuseSource(const std::filesystem::path& path, std::size_t line, std::string_view problem);

/// A regular file. A pipe or a device might never end, and cannot be read twice.
class SourceReader {
public:
    /// Throws BadInput, also for a file larger than `largest`.
    SourceReader(std::filesystem::path path, Bytes largest);

    /// Empty at the end. It lasts until the next call.
    std::string_view next();
    [[nodiscard]] double shareRead() const;

private:
    std::filesystem::path path_;
    Descriptor file_;
    std::uint64_t size_ = 0;
    std::uint64_t read_ = 0;
    std::string block_;
};

/// Makes UTF-8 of a file's bytes, piece by piece: it undoes gzip, UTF-16 and Windows-1252, and drops the byte order
/// mark.
class SourceDecoder : Immovable {
public:
    /// `bytes` gives the next of them, and none at the end. `largest` is of the bytes when unpacked.
    SourceDecoder(std::filesystem::path path, Bytes largest, std::function<std::string_view()> bytes);
    ~SourceDecoder();

    /// Whole characters, and none at the end. They last until the next call. Throws BadInput.
    std::string_view next();

private:
    std::string_view unpacked();
    std::string_view inflated();
    void decode(bool atEnd);

    std::filesystem::path path_;
    Bytes largest_;
    std::function<std::string_view()> bytes_;
    std::unique_ptr<z_stream_s> gzip_;
    bool memberIsOpen_ = false;
    std::optional<Utf8Converter> wide_;
    std::uint64_t packedSize_ = 0;
    std::uint64_t unpackedSize_ = 0;
    std::size_t line_ = 1;
    bool begun_ = false;
    std::string block_;
    std::string undecoded_;
    std::string text_;
};

} // namespace fg
