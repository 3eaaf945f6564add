#include "agents/telemetry/probes/gds_text.h"

#include "core/measure/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace fg {
namespace {

constexpr auto missing = std::string_view::npos;

constexpr std::array<std::string_view, 5> blockKinds{"NVMe", "NVMeOF", "SCSI", "ScaleFlux CSD", "NVMesh"};
constexpr std::array<std::string_view, 8> mountTypes{"nfs",    "nfs4",   "lustre",  "gpfs",
                                                     "wekafs", "beegfs", "scatefs", "virtiofs"};
constexpr std::array<std::string_view, 8> mountKinds{"NFS",    "NFS",    "DDN EXAScaler", "IBM Spectrum Scale",
                                                     "WekaFS", "BeeGFS", "ScaTeFS",       "VIRTIOFS"};

/// `key` has its blank and its equals sign, as "err" also ends other keys.
std::optional<std::uint64_t> numberAfter(std::string_view line, std::string_view key)
{
    const std::size_t at = line.find(key);
    std::uint64_t number = 0;
    if (at == missing ||
        std::from_chars(line.data() + at + key.size(), line.data() + line.size(), number).ec != std::errc{}) {
        return std::nullopt;
    }
    return number;
}

/// Since 1.16 it lists modes, such as "nvfs, compat".
bool hasModeBut(std::string_view modes, std::string_view other)
{
    return std::ranges::any_of(split(modes, ','), [&](std::string_view mode) {
        mode = trim(mode);
        return !mode.empty() && mode != "compat" && mode != "Unsupported" && mode != other;
    });
}

} // namespace

NvidiaFsStats parseNvidiaFsStats(std::string_view text)
{
    NvidiaFsStats stats;
    for (const std::string_view line : split(text, '\n')) {
        if (constexpr std::string_view start = "NVFS Driver(version:"; line.starts_with(start)) {
            stats.driverVersion = trim(line.substr(start.size(), line.find(')') - start.size()));
        } else if (const bool reads = line.starts_with("Reads"); reads || line.starts_with("Writes")) {
            if (const auto moved = numberAfter(line, reads ? " readMiB=" : " writeMiB=")) {
                (reads ? stats.readMib : stats.writeMib) = moved;
            }
            if (const auto errors = numberAfter(line, " err=")) {
                stats.errors = stats.errors.value_or(0) + *errors;
            }
        }
    }
    return stats;
}

GdsCheck::GdsCheck(std::string_view text)
{
    for (const std::string_view line : split(text, '\n')) {
        if (const std::size_t colon = line.find(':'); colon != missing) {
            lines_[std::string(trim(line.substr(0, colon)))] = trim(line.substr(colon + 1));
        }
    }
}

std::string GdsCheck::value(std::string_view name) const
{
    const auto found = lines_.find(name);
    return found == lines_.end() ? "" : found->second;
}

std::optional<bool> GdsCheck::supports(std::span<const std::string_view> kinds) const
{
    std::optional<bool> all;
    for (const std::string_view kind : kinds) {
        const std::string modes = value(kind);
        if (modes.empty()) {
            continue;
        }
        const bool direct = hasModeBut(modes, "") || mayBypass(kind, modes);
        if (all.value_or(direct) != direct) {
            return std::nullopt;
        }
        all = direct;
    }
    return all;
}

std::optional<bool> GdsCheck::mayBypass(std::span<const std::string_view> kinds) const
{
    std::optional<bool> any;
    for (const std::string_view kind : kinds) {
        if (const std::string modes = value(kind); !modes.empty()) {
            any = any.value_or(false) || mayBypass(kind, modes);
        }
    }
    return any;
}

bool GdsCheck::mayBypass(std::string_view kind, std::string_view modes) const
{
    if (kind == "WekaFS" || kind == "IBM Spectrum Scale") {
        // These do their own RDMA.
        return hasModeBut(modes, "");
    }
    if (modes != "Supported" && modes != "Unsupported") {
        return hasModeBut(modes, "nvfs");
    }
    if (const std::string own = value("NVMe P2PDMA"); !own.empty()) {
        return kind == "NVMe" && own == "Supported";
    }
    return modes == "Supported" && value("properties.use_pci_p2pdma") == "true";
}

std::span<const std::string_view> gdsKindsOf(std::string_view mountType)
{
    if (mountType == "ext4" || mountType == "xfs") {
        return blockKinds;
    }
    const auto* type = std::ranges::find(mountTypes, mountType);
    return std::span(mountKinds).subspan(type - mountTypes.begin(), type == mountTypes.end() ? 0 : 1);
}

std::span<const std::string_view> gdsKindsOfNvme(std::string_view transport)
{
    return std::span(blockKinds).subspan(transport == "pcie" ? 0 : 1, 1);
}

} // namespace fg
