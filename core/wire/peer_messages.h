#pragma once

#include <cstdint>
#include <string>
#include <vector>

// How agents are linked to each other for one run.
namespace fg::wire {

/// Answered by Listening.
struct Listen {
    std::uint64_t id = 0;
    std::uint32_t stream = 0;
    std::string interface;
    std::string secret;
};
struct Listening {
    std::uint64_t id = 0;
    std::string address;
};
/// Answered by Joined.
struct Join {
    std::uint64_t id = 0;
    std::uint32_t stream = 0;
    std::uint64_t node = 0;
    std::vector<std::string> addresses;
};
struct Joined {
    std::uint64_t id = 0;
};

} // namespace fg::wire
