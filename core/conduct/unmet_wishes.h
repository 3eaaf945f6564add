#pragma once

#include "core/settings/probing.h"

#include <filesystem>

namespace fg {

/// Finds what a plan's [telemetry] asks for by name and a run did not get: an endpoint, dcgm-exporter, or sudo. None of
/// it fails a run, so it would otherwise go unseen until the night was over.
class UnmetWishes {
public:
    UnmetWishes(const Probing& probing, std::filesystem::path evaluation);

    /// Notices of the evaluation's latest run. Each thing is told of once, however many runs lack it.
    std::vector<std::string> news();

private:
    struct Wish {
        std::string title;
        /// Its name among what was not collected.
        std::string part;
        /// How the reason begins, where others stand under the same name.
        std::string_view sign;
        bool ofServersToo = true;
    };

    std::filesystem::path evaluation_;
    /// Those not yet told of.
    std::vector<Wish> wishes_;
};

} // namespace fg
