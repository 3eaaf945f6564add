#pragma once

#include "core/record/run.h"

#include <span>

namespace fg {

/// /proc/driver/nvidia-fs/stats.
struct NvidiaFsStats {
    std::string driverVersion;
    /// None unless the module's rw_stats_enabled is set.
    std::optional<std::uint64_t> readMib;
    std::optional<std::uint64_t> writeMib;
    /// Of reads and writes.
    std::optional<std::uint64_t> errors;
};

NvidiaFsStats parseNvidiaFsStats(std::string_view text);

/// What `gdscheck -p` prints. It tells what could be, and not what was.
class GdsCheck {
public:
    GdsCheck() = default;
    explicit GdsCheck(std::string_view text);

    /// After the colon in the line of this name: "NVMe", "properties.use_compat_mode". Empty when there is none.
    [[nodiscard]] std::string value(std::string_view name) const;
    /// Whether storage of these kinds, as it names them, has a direct path. None unless all that it lists agree.
    [[nodiscard]] std::optional<bool> supports(std::span<const std::string_view> kinds) const;
    /// Whether one of them may have a direct path that nvidia-fs does not count. None if it lists none of them.
    [[nodiscard]] std::optional<bool> mayBypass(std::span<const std::string_view> kinds) const;

private:
    [[nodiscard]] bool mayBypass(std::string_view kind, std::string_view modes) const;

    Facts lines_;
};

/// The kinds of storage, as gdscheck names them, that a file system of this type may be.
std::span<const std::string_view> gdsKindsOf(std::string_view mountType);
/// For a namespace whose controller has this transport.
std::span<const std::string_view> gdsKindsOfNvme(std::string_view transport);

} // namespace fg
