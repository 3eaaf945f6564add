#include "agents/telemetry/probes/nvme_logs.h"

#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace fg {
namespace {

constexpr std::size_t identityBytes = 4096;
constexpr double zeroCelsius = 273;
constexpr std::string_view ocpGuid = "\xC5\xAF\x10\x28\xEA\xBF\xF2\xA4\x9C\x4F\x6F\x7C\xC9\x14\xD5\xAF";

/// Little-endian, and up to 128 bits wide.
double numberAt(std::string_view bytes, std::size_t offset, std::size_t width)
{
    double number = 0;
    while (width-- > 0) {
        number = number * 256 + static_cast<unsigned char>(bytes[offset + width]);
    }
    return number;
}

std::string textAt(std::string_view bytes, std::size_t offset, std::size_t width)
{
    const std::string_view field = bytes.substr(offset, width);
    return std::string(trim(field.substr(0, field.find('\0'))));
}

/// A drive without a sensor says 0 K, or sets every bit.
std::optional<double> celsiusOf(double kelvin)
{
    return kelvin > 0 && kelvin < zeroCelsius + 200 ? std::optional(kelvin - zeroCelsius) : std::nullopt;
}

enum Field : std::uint8_t {
    Warning,
    Kelvin,
    Spare,
    SpareThreshold,
    Wear,
    UnitsRead,
    UnitsWritten,
    Hours,
    Shutdowns,
    Errors,
    Light,
    Heavy,
    Fields
};

struct Place {
    std::uint8_t offset;
    std::uint8_t width;
    /// In nvme-cli's JSON, and in its text where that differs, in lower case and with "_" for " ".
    const char* name;
    const char* textName = "";
};

constexpr std::array<Place, Fields> places{{
    {0, 1, "critical_warning"},
    {1, 2, "temperature"},
    {3, 1, "avail_spare", "available_spare"},
    {4, 1, "spare_thresh", "available_spare_threshold"},
    {5, 1, "percent_used", "percentage_used"},
    {32, 16, "data_units_read"},
    {48, 16, "data_units_written"},
    {128, 16, "power_on_hours"},
    {144, 16, "unsafe_shutdowns"},
    {160, 16, "media_errors"},
    {224, 4, "thm_temp1_total_time", "thermal_management_t1_total_time"},
    {228, 4, "thm_temp2_total_time", "thermal_management_t2_total_time"},
}};

using Values = std::array<double, Fields>;

DriveHealth healthOf(const Values& values)
{
    DriveHealth health{.criticalWarning = static_cast<unsigned>(std::min(values[Warning], 255.0)),
                       .celsius = celsiusOf(values[Kelvin]),
                       .readBytes = values[UnitsRead] * smartDataUnit,
                       .writtenBytes = values[UnitsWritten] * smartDataUnit,
                       .hours = values[Hours],
                       .unsafeShutdowns = values[Shutdowns],
                       .mediaErrors = values[Errors],
                       .throttledSeconds = values[Light] + values[Heavy]};
    // Linux's target and QEMU leave these at 0. A drive that has really run out has a threshold, and warns of it.
    const bool ranOut = values[SpareThreshold] > 0 && (health.criticalWarning & 1U) != 0;
    if ((values[Spare] > 0 || ranOut) && values[Spare] <= 100) {
        health.sparePercent = values[Spare];
    }
    if (health.sparePercent || values[Wear] > 0) {
        health.wearPercent = values[Wear];
    }
    return health;
}

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/// Of "310.0,", "0x4", "100%", "\"9.898.518\"" or "203,913,228 (104 TB)". Only JSON's own numbers have no thousands
/// marks.
std::optional<double> numberIn(std::string_view text, bool mayBeGrouped)
{
    text = trim(text);
    if (text.starts_with('"')) {
        text.remove_prefix(1);
        mayBeGrouped = true;
    }
    std::string number(text.substr(0, 60));
    for (std::size_t at = 1; mayBeGrouped && at + 3 < number.size(); ++at) {
        if (std::string_view(",.'").find(number[at]) != std::string_view::npos &&
            std::min(number.find_first_not_of("0123456789", at + 1), number.size()) == at + 4) {
            number.erase(at, 1);
        }
    }
    if (number.empty() || !isDigit(number[0])) {
        return std::nullopt;
    }
    return std::min(std::strtod(number.c_str(), nullptr), 0x1p128);
}

/// The text has Celsius, or Fahrenheit by the locale, and in newer versions Kelvin in brackets.
std::optional<double> kelvinIn(std::string_view text)
{
    if (const std::size_t bracket = text.find('('); bracket != std::string_view::npos) {
        return numberIn(text.substr(bracket + 1), false);
    }
    const double degrees = std::strtod(std::string(text).c_str(), nullptr);
    return zeroCelsius + (text.find('f') != std::string_view::npos ? (degrees - 32) / 1.8 : degrees);
}

std::optional<double> fieldOfJson(std::string_view text, const Place& place)
{
    const std::size_t name = text.find(fmt::format("\"{}\"", place.name));
    std::size_t colon = text.find(':', name);
    // Some versions spell out the warning's bits, after its "value".
    if (colon != std::string_view::npos && trim(text.substr(colon + 1)).starts_with('{')) {
        colon = text.find(':', text.find("\"value\"", colon));
    }
    return colon == std::string_view::npos ? std::nullopt : numberIn(text.substr(colon + 1), false);
}

std::optional<double> fieldOfText(std::string_view text, const Place& place)
{
    for (const std::string_view line : split(text, '\n')) {
        const std::size_t colon = line.find(':');
        const std::string name = replaceAll(trim(line.substr(0, colon)), " ", "_");
        if (colon != std::string_view::npos && !name.empty() && (name == place.name || name == place.textName)) {
            const std::string_view value = line.substr(colon + 1);
            return &place == &places[Kelvin] ? kelvinIn(value) : numberIn(value, true);
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<DriveIdentity> decodeControllerIdentity(std::string_view bytes)
{
    if (bytes.size() < identityBytes) {
        return std::nullopt;
    }
    const auto whole = [&](std::size_t offset, std::size_t width) {
        return static_cast<unsigned>(numberAt(bytes, offset, width));
    };
    return DriveIdentity{.model = textAt(bytes, 24, 40),
                         .serial = textAt(bytes, 4, 20),
                         .firmware = textAt(bytes, 64, 8),
                         .version = whole(82, 2) == 0 ? "" : fmt::format("{}.{}", whole(82, 2), whole(81, 1)),
                         .warningCelsius = celsiusOf(numberAt(bytes, 266, 2)),
                         .capacityBytes = numberAt(bytes, 280, 16),
                         .hasEnduranceGroups = (whole(96, 1) & 0x10U) != 0};
}

std::uint16_t decodeEnduranceGroup(std::string_view bytes)
{
    return static_cast<std::uint16_t>(bytes.size() < identityBytes ? 0 : numberAt(bytes, 102, 2));
}

std::optional<DriveHealth> decodeSmartLog(std::string_view bytes)
{
    if (bytes.size() < nvmeLogBytes) {
        return std::nullopt;
    }
    Values values{};
    for (std::size_t field = 0; field < Fields; ++field) {
        values[field] = numberAt(bytes, places[field].offset, places[field].width);
    }
    return healthOf(values);
}

std::optional<DriveHealth> parseSmartOutput(std::string_view text)
{
    const std::string lower = lowerCase(text);
    const bool isJson = lower.find("\"critical_warning\"") != std::string::npos;
    Values values{};
    for (std::size_t field = 0; field < Fields; ++field) {
        const std::optional<double> value = (isJson ? fieldOfJson : fieldOfText)(lower, places[field]);
        // Old versions print no times of throttling.
        if (!value && field < Light) {
            return std::nullopt;
        }
        values[field] = value.value_or(0);
    }
    return healthOf(values);
}

std::optional<MediaWrites> decodeOcpLog(std::string_view bytes, const DriveHealth& health)
{
    if (bytes.size() < nvmeLogBytes || bytes.substr(496, ocpGuid.size()) != ocpGuid) {
        return std::nullopt;
    }
    return MediaWrites{.hostBytes = health.writtenBytes,
                       .mediaBytes = numberAt(bytes, 0, 16),
                       .unit = smartDataUnit,
                       .isThrottled = bytes[97] != 0,
                       .log = "OCP"};
}

std::optional<MediaWrites> decodeEnduranceLog(std::string_view bytes)
{
    constexpr double unit = 1e9;
    // 0 says that it is not reported.
    if (bytes.size() < nvmeLogBytes || numberAt(bytes, 80, 16) == 0) {
        return std::nullopt;
    }
    return MediaWrites{.hostBytes = numberAt(bytes, 64, 16) * unit,
                       .mediaBytes = numberAt(bytes, 80, 16) * unit,
                       .unit = unit,
                       .log = "endurance group"};
}

} // namespace fg
