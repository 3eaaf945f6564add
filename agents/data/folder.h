#pragma once

#include "core/measure/descriptor.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace fg {

class Effort;

/// An open folder on a candidate. Nothing is reached from it through a link. Failures throw Error.
class Folder {
public:
    Folder() = default;
    /// A candidate's path, which may itself be a link, and is never created.
    static Folder ofCandidate(const std::string& path);

    [[nodiscard]] int fd() const { return fd_.get(); }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::string pathOf(std::string_view name) const;

    [[nodiscard]] Folder child(const std::string& name) const;
    [[nodiscard]] std::optional<Folder> find(const std::string& name) const;
    /// For a name that another node made: a network file system may remember that it was not there.
    [[nodiscard]] std::optional<Folder> findAfresh(const std::string& name) const;
    /// None, with errno set, on failure.
    [[nodiscard]] std::optional<Folder> tryChild(const std::string& name) const;
    [[nodiscard]] Folder findOrMake(const std::string& name) const;
    [[nodiscard]] std::vector<std::string> list() const;
    /// Leaves out deleted files that are still open. Takes no memory for the names. `type` is a dirent's.
    void forEach(const std::function<void(const char* name, unsigned char type)>& visit) const;

    /// Empty, with errno set, on failure.
    [[nodiscard]] Descriptor tryOpen(const char* name, int flags) const;
    [[nodiscard]] Descriptor open(const char* name, int flags) const;
    /// The same for a path of several names.
    [[nodiscard]] Descriptor openBelow(std::string_view path, int flags) const;

    /// Removes a file, or a folder with all in it; a link is removed, not followed. Reports the bytes freed.
    void remove(const std::string& name, Effort& effort) const { remove(name, effort, true); }
    /// Gives deleted files in it a moment to go. False, with errno set, on failure.
    bool tryRemoveEmpty(const std::string& name) const; // NOLINT(modernize-use-nodiscard): tidying may fail.

private:
    Folder(Descriptor fd, std::string path) : fd_(std::move(fd)), path_(std::move(path)) {}

    void remove(const std::string& name, Effort& effort, bool mayUseThreads) const;
    void removeAllIn(Effort& effort, bool mayUseThreads) const;

    Descriptor fd_;
    std::string path_;
};

} // namespace fg
