#include "agents/data/source_index.h"

#include "core/measure/hash.h"
#include "core/measure/random.h"
#include "core/measure/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <climits>
#include <cstring>

namespace fg {
namespace {

Error sourceError(const std::string& path, int code)
{
    const char* next = "Look at the storage, and leave the dataset unchanged while feedgauge runs.";
    if (code == EACCES || code == EPERM) {
        next = "Give this user read access to all of it.";
    } else if (code == ENOENT || code == ENOTDIR || code == ELOOP) {
        next = "Set source to a folder under the candidate's path; links are not followed.";
    }
    return Error{fmt::format("cannot read the dataset at {}: {}. {}", path, systemMessage(code), next)};
}

Folder enter(const Folder& parent, std::string_view name)
{
    std::optional<Folder> folder = parent.tryChild(std::string(name));
    if (!folder) {
        const int code = errno;
        throw sourceError(parent.pathOf(name), code);
    }
    return std::move(*folder);
}

struct stat statusOf(const Folder& folder, const char* name)
{
    struct stat status{};
    if (fstatat(folder.fd(), name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        const int code = errno;
        throw sourceError(folder.pathOf(name), code);
    }
    return status;
}

/// Asks the storage only where the file's mode leaves a doubt.
void requireReadable(const Folder& folder, const char* name, const struct stat& status)
{
    const mode_t enough = status.st_uid == geteuid() ? S_IRUSR : S_IRGRP | S_IROTH;
    if ((status.st_mode & enough) != enough && faccessat(folder.fd(), name, R_OK, 0) != 0) {
        const int code = errno;
        throw sourceError(folder.pathOf(name), code);
    }
}

} // namespace

/// A temporary file that is first appended to, and then mapped.
class SourceIndex::Spool : fg::Immovable {
public:
    Spool()
    {
        // /tmp is often memory.
        const char* chosen = std::getenv("TMPDIR");
        folder_ = chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
        std::string name = folder_ + "/feedgauge-index-XXXXXX";
        file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
        require(file_ && unlink(name.c_str()) == 0);
    }
    ~Spool()
    {
        if (mapping_ != nullptr) {
            munmap(mapping_, size_);
        }
    }

    [[nodiscard]] std::uint64_t size() const { return size_; }

    void append(const void* data, std::size_t length)
    {
        pending_.append(static_cast<const char*>(data), length);
        size_ += length;
        if (pending_.size() >= 64 * kib) {
            drain();
        }
    }

    /// Null while it is empty.
    void* map()
    {
        drain();
        if (size_ > 0) {
            void* mapping = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
            require(mapping != MAP_FAILED);
            mapping_ = mapping;
        }
        return mapping_;
    }

private:
    void drain()
    {
        while (!pending_.empty()) {
            const ssize_t written = write(file_.get(), pending_.data(), pending_.size());
            require(written > 0);
            pending_.erase(0, static_cast<std::size_t>(written));
        }
    }

    void require(bool worked) const
    {
        if (const int code = errno; !worked) {
            throw Error(fmt::format("cannot keep the list of the dataset's files in {}: {}. Make room there, or set "
                                    "TMPDIR on the node to a folder on a local disk.",
                                    folder_, systemMessage(code)));
        }
    }

    std::string folder_;
    Descriptor file_;
    std::string pending_;
    std::uint64_t size_ = 0;
    void* mapping_ = nullptr;
};

SourceIndex::SourceIndex(const Folder& candidate, std::string_view source, Effort& effort)
    : nameSpool_(std::make_unique<Spool>()), entrySpool_(std::make_unique<Spool>())
{
    effort.begin("Listing the dataset");
    const Folder* parent = &candidate;
    for (const std::string_view name : split(source, '/')) {
        if (!name.empty()) {
            folder_ = enter(*parent, name);
            parent = &folder_;
        }
    }
    walk(folder_, "", effort);
    names_ = static_cast<const char*>(nameSpool_->map());
    entries_ = {static_cast<Entry*>(entrySpool_->map()), entrySpool_->size() / sizeof(Entry)};
    measure(effort);
    std::uint64_t comparisons = 0;
    std::ranges::sort(entries_, [&](const Entry& one, const Entry& other) {
        if (++comparisons % mib == 0) {
            effort.advance({});
        }
        return std::strcmp(names_ + one.name, names_ + other.name) < 0;
    });
    for (const Entry& entry : entries_) {
        size_ += Bytes{entry.size};
        digest_ = deriveSeed(digest_ ^ hash64(names_ + entry.name), entry.size);
    }
}

SourceIndex::~SourceIndex() = default;

void SourceIndex::walk(const Folder& folder, const std::string& prefix, Effort& effort)
{
    if (prefix.size() >= PATH_MAX) {
        throw sourceError(folder_.path(), ENAMETOOLONG);
    }
    folder.forEach([&](const char* name, unsigned char given) {
        const unsigned type = given == DT_UNKNOWN ? IFTODT(statusOf(folder, name).st_mode) : given;
        const std::string path = prefix + name;
        if (type == DT_DIR) {
            walk(enter(folder, name), path + '/', effort);
        } else if (type == DT_REG) {
            const Entry entry{.name = nameSpool_->size()};
            entrySpool_->append(&entry, sizeof entry);
            nameSpool_->append(path.c_str(), path.size() + 1);
        }
        effort.advance({});
    });
}

void SourceIndex::measure(Effort& effort)
{
    inParallel(entries_.size(), [&](std::uint64_t file, char* /*buffer*/) {
        const struct stat status = statusOf(folder_, nameOf(file));
        if (S_ISREG(status.st_mode) && status.st_size > 0) {
            requireReadable(folder_, nameOf(file), status);
            entries_[file].size = static_cast<std::uint64_t>(status.st_size);
        }
        effort.advance({});
    });
    const auto empty = std::ranges::remove(entries_, std::uint64_t{0}, &Entry::size);
    entries_ = entries_.first(entries_.size() - empty.size());
}

Dataset SourceIndex::dataset() const
{
    return {.shape = {files(), Bytes{ceilDivide(size_.count, files())}}, .checkable = false, .index = this};
}

} // namespace fg
