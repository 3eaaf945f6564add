#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What each fact of a node is called, and what it means when two runs differ in it.
namespace fg {

namespace fact {
/// These are never stored. Each sums up one aspect of all a node's cards, GPUs or drives: "2 × 200 Gb/s".
inline constexpr const char* allCards = "all.cards";
inline constexpr const char* allSpeeds = "all.speeds";
inline constexpr const char* allMtus = "all.mtus";
inline constexpr const char* allFirmware = "all.firmware";
inline constexpr const char* allGpus = "all.gpus";
inline constexpr const char* allSlowLinks = "all.slow_links";
inline constexpr const char* allDrives = "all.drives";
/// Before the name of each fact of a server, where those stand beside the clients'.
inline constexpr std::string_view serverPrefix = "server.";
} // namespace fact

/// In the order in which differences are listed.
enum class FactAbout : std::uint8_t {
    /// A difference makes the comparison less fair.
    Client,
    /// A difference is what was being compared.
    Storage,
    /// It changes by itself, from run to run or when the machine restarts.
    Reading,
};

FactAbout aboutOf(std::string_view name);
/// Whether it comes from a client's profile, which a run may lack though the hardware was there.
bool isOfHardware(std::string_view name);
/// Whether it is of one card or drive, which another fact sums up, or only tells two alike things apart.
bool isDetail(std::string_view name);

/// "Network card eth0", "Servers: link speeds".
std::string factLabel(std::string_view name);
/// The same within a sentence: "kernel", "MTUs".
std::string factPhrase(std::string_view name);

} // namespace fg
