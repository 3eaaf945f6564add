#pragma once

#include <cstdint>
#include <filesystem>

namespace fg {

enum class DroppedKind : std::uint8_t {
    Evaluation,
    Plan,
    /// For previewImport(): a tool's results, a sheet of claims, or a folder.
    Results,
    /// For `feedgauge convert`.
    FioJob,
    DlioWorkload,
    /// PyTorch's.
    ProfilerTrace,
    /// Darshan's text or a fio iolog, for the `trace` workload.
    IoTrace,
    /// Also what cannot be read. previewImport() says why.
    Unknown,
};

/// By its content, and never by its name. It throws nothing.
DroppedKind kindOfDropped(const std::filesystem::path& path);

} // namespace fg
