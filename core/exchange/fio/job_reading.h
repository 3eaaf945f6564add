#pragma once

#include "core/exchange/fio/job_options.h"

namespace fg {

/// One job's options on their way to settings. Each step may rest on what those before it found.
struct JobReading {
    JobOptions options;
    FioJobSettings result;
    /// The option that gave each setting, to blame if the setting is refused.
    std::map<std::string, std::string, std::less<>> origins;

    std::uint64_t readPercent = 100;
    bool sequential = false;

    void set(const std::string& key, std::string value, std::string_view option);
    /// Counts the setting as unknown if there is no value.
    void setCount(const std::string& key, std::optional<std::uint64_t> value, std::string_view option);
    void leaveOpen(const std::string& key);

    /// Of a value such as "4k,64k", the part for reads and that for writes. Where one is empty, it is `byDefault`.
    std::pair<std::string, std::string> byDirection(std::string_view option, std::string_view byDefault);
};

void readDirection(JobReading& job);
void readEngine(JobReading& job);
void readBlockSizes(JobReading& job);
void readDataset(JobReading& job);
void readRate(JobReading& job);

/// What the options say by themselves, whoever wrote them.
FioJobSettings plainSettingsOf(std::span<const FioOption> options);

} // namespace fg
