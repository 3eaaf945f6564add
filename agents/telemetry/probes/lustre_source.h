#pragma once

#include "agents/telemetry/probe.h"
#include "agents/telemetry/probes/lustre_text.h"

namespace fg {

/// Finds and reads Lustre's counters, which each release keeps in other places: those of a client of one file system,
/// or those of a metadata server.
class LustreSource {
public:
    /// `fileSystem` is empty for a server.
    LustreSource(const ProbeScene& scene, std::string fileSystem);

    /// Throws Error when sudo, which worked at first, fails.
    [[nodiscard]] std::vector<LustreStats> read() const;
    /// None unless all namespaces answer.
    [[nodiscard]] std::optional<std::uint64_t> locks() const;

    [[nodiscard]] bool isEmpty() const { return files_.empty() && command_.empty() && denied_.empty(); }
    /// Why some of the counters cannot be read, with the next step. Empty when all can.
    [[nodiscard]] const std::string& denied() const { return denied_; }
    [[nodiscard]] Duration pause() const;

private:
    [[nodiscard]] bool isMine(std::string_view device) const;
    void findFiles(const std::string& root, std::string_view pattern);
    void findLocks(const std::string& root);

    std::string fileSystem_;
    /// By lctl's name for them.
    Facts files_;
    std::vector<std::string> lockCounts_;
    /// Empty unless sudo is needed, allowed and works.
    std::vector<std::string> command_;
    std::string denied_;
};

} // namespace fg
