#include "core/measure/hash.h"

#include "core/measure/error.h"

#include <fmt/core.h>
#include <sys/random.h>

#define XXH_INLINE_ALL // From its archive, the agent would get all of the library.
#include <xxhash.h>

#include <cerrno>

namespace fg {

std::uint64_t hash64(std::string_view bytes)
{
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string hashText(std::string_view bytes)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::uint64_t randomWord()
{
    std::uint64_t word = 0;
    if (getentropy(&word, sizeof word) != 0) {
        throw Error(fmt::format("cannot get random numbers: {}. Use Linux 3.17 or later.", systemMessage(errno)));
    }
    return word;
}

std::string randomUuid()
{
    const std::uint64_t high = randomWord();
    const std::uint64_t low = randomWord();
    return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", high >> 32U, (high >> 16U) & 0xffffU, high & 0xfffU,
                       0x8000U | (low >> 50U), low & 0xffff'ffff'ffffU);
}

} // namespace fg
