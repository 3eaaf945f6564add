#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fg {

/// Appends LEB128 numbers, ZigZag for the signed ones, and strings with their length in front.
class Packer {
public:
    void number(std::uint64_t value);
    void signedNumber(std::int64_t value);
    void text(std::string_view value);

    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
};

/// Reads what a Packer wrote. The bytes are untrusted: anything cut short or past a limit throws Error.
class Unpacker {
public:
    explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

    std::uint64_t number(std::uint64_t most = UINT64_MAX);
    std::int64_t signedNumber(std::int64_t mostMagnitude);
    std::string_view text(std::size_t longest);
    void expectEnd() const;

private:
    std::string_view rest_;
};

} // namespace fg
