#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// What an NVMe drive answers. Each decoder gives none for bytes that are too few, or of another page.
namespace fg {

struct DriveIdentity {
    std::string model;
    std::string serial;
    std::string firmware;
    /// "1.4". Empty before 1.2.
    std::string version;
    std::optional<double> warningCelsius;
    /// 0 where it does not say.
    double capacityBytes = 0;
    bool hasEnduranceGroups = false;
};

/// What is optional here is none when the drive does not report it.
struct DriveHealth {
    unsigned criticalWarning = 0;
    std::optional<double> celsius;
    std::optional<double> sparePercent;
    std::optional<double> wearPercent;
    /// Over its life, as all that follows. Bytes come in steps of `smartDataUnit`.
    double readBytes = 0;
    double writtenBytes = 0;
    double hours = 0;
    double unsafeShutdowns = 0;
    double mediaErrors = 0;
    double throttledSeconds = 0;
};

inline constexpr double smartDataUnit = 512'000;
inline constexpr unsigned temperatureWarning = 2;

/// Over a drive's life.
struct MediaWrites {
    double hostBytes = 0;
    double mediaBytes = 0;
    /// The step in which the coarser of the two grows.
    double unit = 0;
    bool isThrottled = false;
    const char* log = "";
};

inline constexpr std::size_t nvmeLogBytes = 512;

std::optional<DriveIdentity> decodeControllerIdentity(std::string_view bytes);
/// From a namespace's identity. 0 for none.
std::uint16_t decodeEnduranceGroup(std::string_view bytes);

std::optional<DriveHealth> decodeSmartLog(std::string_view bytes);
/// What `nvme smart-log` prints, as JSON or as text, in any of its versions.
std::optional<DriveHealth> parseSmartOutput(std::string_view text);

/// Log 0xC0, if it has the OCP's GUID. It has no count of the host's writes, so that comes from SMART.
std::optional<MediaWrites> decodeOcpLog(std::string_view bytes, const DriveHealth& health);
std::optional<MediaWrites> decodeEnduranceLog(std::string_view bytes);

} // namespace fg
