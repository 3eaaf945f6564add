#include "core/measure/packing.h"

#include "core/measure/error.h"

namespace fg {

void Packer::number(std::uint64_t value)
{
    for (; value >= 0x80; value >>= 7U) {
        bytes_.push_back(static_cast<char>(value | 0x80U));
    }
    bytes_.push_back(static_cast<char>(value));
}

void Packer::signedNumber(std::int64_t value)
{
    const std::uint64_t doubled = static_cast<std::uint64_t>(value) << 1U;
    number(value < 0 ? ~doubled : doubled);
}

void Packer::text(std::string_view value)
{
    number(value.size());
    bytes_.append(value);
}

std::uint64_t Unpacker::number(std::uint64_t most)
{
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
        const auto byte = static_cast<unsigned char>(rest_.front());
        rest_.remove_prefix(1);
        value |= std::uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80) {
            if (value > most || (shift == 63 && byte > 1)) {
                throw Error("a number is out of range");
            }
            return value;
        }
    }
    throw Error("a number is cut short");
}

std::int64_t Unpacker::signedNumber(std::int64_t mostMagnitude)
{
    const std::uint64_t coded = number(static_cast<std::uint64_t>(mostMagnitude) * 2);
    return static_cast<std::int64_t>((coded & 1U) != 0 ? ~(coded >> 1U) : coded >> 1U);
}

std::string_view Unpacker::text(std::size_t longest)
{
    const std::size_t length = number(longest);
    if (length > rest_.size()) {
        throw Error("a name is cut short");
    }
    const std::string_view value = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return value;
}

void Unpacker::expectEnd() const
{
    if (!rest_.empty()) {
        throw Error("bytes are left over");
    }
}

} // namespace fg
