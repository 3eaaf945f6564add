#pragma once

#include "agents/probes/storage_stack.h"

// `root` stands before /sys, /proc and /dev.
namespace fg {

/// Those of core/record/path_facts.h. It reads only what the kernel holds, and asks no drive or server.
Facts pathFacts(const std::string& root, const Mount& mount);

/// What a drive says of itself. Each is empty where it does not.
struct DriveLabel {
    std::string model;
    std::string serial;
    std::string firmware;
    /// As `fact::pathTransport`.
    std::string transport;
};

DriveLabel labelOfDrive(const std::string& root, const std::string& folder);

/// "NVMe/TCP" for a controller whose `transport` is "tcp".
std::string transportOfController(const std::string& folder);

/// A fact's value: "name value, name value".
class FactList {
public:
    /// A part without a value is left out.
    FactList& add(std::string_view name, std::string_view value);
    /// The value is a file's.
    FactList& read(std::string_view name, const std::string& folder, const char* file);

    std::string text;
};

} // namespace fg
