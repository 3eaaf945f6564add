#include "core/store/rice.h"

#include "core/measure/error.h"

#include <bit>
#include <cstdint>
#include <cstring>

namespace fg {
namespace {

constexpr unsigned lengthBits = 24;
/// After this many ones, the whole of the difference follows.
constexpr unsigned escape = 12;

/// What both ends know from the bytes so far.
class Model {
public:
    [[nodiscard]] unsigned expected() const { return (fourMeans_ + 2) / 4; }
    [[nodiscard]] unsigned lowBits() const { return std::bit_width((eightMisses_ / 8) | 1U) - 1; }
    void follow(unsigned byte, unsigned miss)
    {
        fourMeans_ += byte - (fourMeans_ / 4);
        eightMisses_ += miss - (eightMisses_ / 8);
    }

private:
    unsigned fourMeans_ = 0;
    unsigned eightMisses_ = 32;
};

constexpr unsigned ones(unsigned count)
{
    return (1U << count) - 1;
}

} // namespace

std::string riceEncode(std::string_view bytes)
{
    // A byte takes at most 20 bits. Always writing four bytes saves a branch that no processor can foresee.
    std::string code((3 * bytes.size()) + 8, '\0');
    char* end = code.data();
    std::uint32_t pending = 0;
    unsigned held = 0;
    const auto put = [&](std::uint32_t bits, unsigned count) {
        pending |= bits << held;
        held += count;
        static_assert(std::endian::native == std::endian::little);
        std::memcpy(end, &pending, sizeof pending);
        end += held / 8;
        pending >>= held & ~7U;
        held %= 8;
    };
    put(static_cast<std::uint32_t>(bytes.size()), lengthBits);
    Model model;
    for (const unsigned char byte : bytes) {
        const unsigned difference = (byte - model.expected()) & 0xffU;
        const unsigned miss = difference < 128 ? 2 * difference : (2 * (256 - difference)) - 1;
        if (const unsigned high = miss >> model.lowBits(); high < escape) {
            put(ones(high), high + 1);
            put(miss & ones(model.lowBits()), model.lowBits());
        } else {
            put(ones(escape), escape);
            put(miss, 8);
        }
        model.follow(byte, miss);
    }
    put(0, 7);
    code.resize(end - code.data());
    return code;
}

std::string riceDecode(std::string_view code, std::size_t longest)
{
    std::uint64_t pending = 0;
    unsigned held = 0;
    const auto refill = [&] {
        for (; held <= 56 && !code.empty(); held += 8, code.remove_prefix(1)) {
            pending |= std::uint64_t{static_cast<unsigned char>(code.front())} << held;
        }
    };
    const auto take = [&](unsigned count) {
        if (count > held) {
            throw Error("a histogram is cut short");
        }
        const auto bits = static_cast<unsigned>(pending) & ones(count);
        pending >>= count;
        held -= count;
        return bits;
    };
    refill();
    const std::size_t length = take(lengthBits);
    if (length > longest) {
        throw Error("a histogram is too long");
    }
    std::string bytes(length, '\0');
    Model model;
    for (char& byte : bytes) {
        refill();
        const auto high = static_cast<unsigned>(std::countr_one(pending));
        take(high < escape ? high + 1 : escape);
        const unsigned miss = (high < escape ? (high << model.lowBits()) | take(model.lowBits()) : take(8)) & 0xffU;
        byte = static_cast<char>(model.expected() + (miss % 2 == 0 ? miss / 2 : 256 - ((miss + 1) / 2)));
        model.follow(static_cast<unsigned char>(byte), miss);
    }
    return bytes;
}

} // namespace fg
