#pragma once

#include <cstdint>
#include <string>

// An NVMe drive's pages and nvme-cli's output, laid out by the offsets of the specifications.
namespace fg::test {

struct Page {
    explicit Page(std::size_t size = 512) : bytes(size, '\0') {}

    Page& number(std::size_t offset, std::uint64_t value)
    {
        for (; value != 0; value >>= 8U) {
            bytes.at(offset++) = static_cast<char>(value & 0xFFU);
        }
        return *this;
    }

    Page& text(std::size_t offset, const std::string& value)
    {
        bytes.replace(offset, value.size(), value);
        return *this;
    }

    std::string bytes;
};

/// At 41 °C, with 98% spare and 3% wear. In 100 days it has been written 100 TB.
inline Page healthySmartLog()
{
    return Page().number(1, 314).number(3, 98).number(4, 10).number(5, 3).number(48, 195'312'500).number(128, 2400);
}

/// Its flash has been written 250 TB.
inline Page ocpLog()
{
    return Page().number(0, 250'000'000'000'000).number(496, 0xA4F2BFEA2810AFC5).number(504, 0xAFD514C97C6F4F9C);
}

/// Of 2 TB, and warning at 70 °C.
inline Page controllerIdentity()
{
    return Page(4096)
        .text(4, "SN42                Fast 9 Pro                              R7.1    ")
        .number(80, 0x00010400)
        .number(266, 343)
        .number(280, 2'000'000'000'000);
}

/// The same drive.
inline constexpr const char* smartJson =
    R"({"critical_warning":0,"temperature":314,"avail_spare":98,"spare_thresh":10,"percent_used":3,)"
    R"("data_units_read":0,"data_units_written":195312500,"power_on_hours":2400,"unsafe_shutdowns":0,)"
    R"("media_errors":0,"temperature_sensor_1":350})";

inline constexpr const char* smartJsonSpelledOut = R"(sudo: unable to resolve host gpu01: Name or service not known
{
  "critical_warning":{ "available_spare":0, "value":4 },
  "temperature_sensor_1":350, "temperature":314.0, "avail_spare":98, "spare_thresh":10, "percent_used":3,
  "data_units_read":"0", "data_units_written":"195.312.500", "power_on_hours":"2,400",
  "unsafe_shutdowns":0, "media_errors":0, "thm_temp1_total_time":7, "thm_temp2_total_time":1.2e1
})";

inline constexpr const char* smartText = "Smart Log for NVME device:nvme0 namespace-id:ffffffff\r\n"
                                         "critical_warning\t\t\t: 0x4\r\n"
                                         "temperature\t\t\t\t: 106 °F (314 K)\r\n"
                                         "available_spare\t\t\t\t: 98%\r\n"
                                         "available_spare_threshold\t\t: 10%\r\n"
                                         "percentage_used\t\t\t\t: 3%\r\n"
                                         "Data Units Read\t\t\t\t: 0 (0.00 B)\r\n"
                                         "Data Units Written\t\t\t: 195,312,500 (100.00 TB)\r\n"
                                         "power_on_hours\t\t\t\t: 2,400\r\n"
                                         "unsafe_shutdowns\t\t\t: 0\r\n"
                                         "media_errors\t\t\t\t: 0\r\n"
                                         "Thermal Management T1 Total Time\t: 7\r\n"
                                         "Thermal Management T2 Total Time\t: 12";

} // namespace fg::test
