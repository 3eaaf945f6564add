#pragma once

#include "core/remote/fleet.h"

namespace fg::remote {

/// How to tell one of a launcher's failures by its words, and what to say about it.
struct Symptom {
    std::string_view said;
    std::string cause;
    std::string nextStep;
};

/// A program that gives a shell on one node.
struct Launcher {
    /// For messages: "srun".
    std::string name;
    /// For `sh`. It leaves `/bin/sh` on the node reading its standard input.
    std::string line;
    /// The first that fits is taken.
    std::vector<Symptom> symptoms;
    /// For any other failure.
    std::string nextStep;
    /// It may kill what is left on the node once its shell ends.
    bool sweepsUp = false;
    /// It ends by itself when its input does, and killing it would leave its shell behind.
    bool needsToEndByItself = false;
};

// All three throw Error, without the host's name.
Launcher systemSshLauncher(const std::string& host, const FleetOptions& options);
Launcher slurmLauncher(const Reach& reach, const std::string& host, const FleetOptions& options);
Launcher commandLauncher(const Reach& reach, const std::string& host);

} // namespace fg::remote
