#pragma once

#include "agents/data/folder.h"
#include "core/measure/immovable.h"
#include "core/wire/messages.h"

namespace fg {

/// The only place on a candidate where the agent writes or deletes: a folder that it made and marked, one for each user
/// and node. It is locked while this object lives, so that two evaluations cannot disturb each other's data.
class Workspace : Immovable {
public:
    static constexpr const char* markerName = "made-by-feedgauge";

    /// Makes the folder if need be.
    Workspace(const wire::Target& target, Effort& effort);
    /// Removes the folder if it holds nothing.
    ~Workspace();

    static std::string nameFor(const std::string& node);
    static bool exists(const wire::Target& target);
    /// That of another node, to be looked into without its lock.
    static std::optional<Folder> ofPeer(const Folder& candidate, const std::string& node);

    [[nodiscard]] const Folder& candidate() const { return candidate_; }
    [[nodiscard]] const Folder& folder() const { return folder_; }
    void empty(Effort& effort) const;

private:
    void mark();
    void lock(Effort& effort) const;

    Folder candidate_;
    std::string name_;
    Folder folder_;
    Descriptor marker_;
};

} // namespace fg
