#pragma once

#include "core/record/run.h"

namespace fg {

/// What someone wrote down about one moment of a run. It lies beside the run.
struct RunNote {
    std::string uuid;
    RunId run = 0;
    RunTime at{};
    std::string text;
    /// ISO 8601, UTC.
    std::string writtenAt;

    bool operator==(const RunNote&) const = default;
};

/// A view that someone wants to come back to. In their order, bookmarks are a meeting's agenda.
struct Bookmark {
    std::string uuid;
    std::string note;
    /// Opaque to the store. It never holds run ids, so that it survives a merge.
    std::map<std::string, std::string> view;

    bool operator==(const Bookmark&) const = default;
};

} // namespace fg
