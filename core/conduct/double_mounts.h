#pragma once

#include "core/conduct/cluster.h"
#include "core/plan/schedule.h"
#include "core/record/volume_facts.h"

namespace fg {

/// What the nodes say they have mounted, and which volumes are mounted more than once.
class MountedVolumes {
public:
    /// `facts` answer a check without a path.
    void add(const std::string& host, const Facts& facts);
    [[nodiscard]] bool anyTwice() const;

    struct Verdict {
        /// The cause and the next step. Empty when nobody else has the volume.
        std::string text;
        /// Otherwise the other volume may be a copy.
        bool isCertain = false;
    };
    /// On writing to `path`, whose mount on `host` has these facts.
    [[nodiscard]] Verdict judge(const std::string& host, const std::string& path, const Facts& mount) const;

private:
    struct Use {
        std::string host;
        VolumeMount mount;
    };
    std::map<std::string, std::vector<Use>> byVolume_;
};

struct DoubleMounts {
    /// One for each node and candidate that may not be written to.
    std::vector<Finding> refused;
    /// Lines of "HOST: doubt".
    std::vector<std::string> doubts;
};

/// Who writes in a place that some run writes in. Cleaning is also for the nodes that earlier plans ran on.
enum class Writing : std::uint8_t { ByRuns, ByAllClients };

/// Finds the folders that these runs would write to, and whose file system is also mounted by a kernel that knows
/// nothing of the first. It asks all nodes that were reached, whether they run anything or not. It writes nothing, so
/// it comes before any other check. Throws Cancelled.
DoubleMounts findDoubleMounts(Cluster& cluster, std::span<const PlannedRun> runs, Writing writing);

} // namespace fg
