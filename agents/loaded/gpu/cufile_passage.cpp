#include "agents/data/storage_error.h"
#include "agents/loaded/gpu/passage.h"
#include "agents/loaded/nvidia/cufile.h"
#include "agents/loaded/nvidia/cufile_log.h"
#include "agents/probes/system_file.h"
#include "core/measure/descriptor.h"
#include "core/record/cufile_details.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <mutex>
#include <unordered_map>

namespace fg {
namespace {

/// cuFile refuses a descriptor that has one of these, or says that it may.
constexpr int unwelcome = O_NOFOLLOW | O_NOATIME | O_NONBLOCK;

std::string linkTo(int fd)
{
    return fmt::format("/proc/self/fd/{}", fd);
}

int reopen(int fd, int flags)
{
    return open(linkTo(fd).c_str(), (flags & ~(unwelcome | O_CREAT | O_EXCL)) | O_CLOEXEC);
}

/// Follows no link at the name, though without O_NOFOLLOW, and the storage still sees just one open. The negated errno
/// on failure.
int openForCufile(const IoRequest& request)
{
    if ((request.flags & O_CREAT) != 0) {
        const int made = openat(request.fd, request.data, (request.flags & ~unwelcome) | O_EXCL, newFileMode);
        if (made >= 0 || errno != EEXIST || (request.flags & O_EXCL) != 0) {
            return made >= 0 ? made : -errno;
        }
    }
    const Descriptor place(openat(request.fd, request.data, O_PATH | O_NOFOLLOW | O_CLOEXEC));
    const int opened = place ? reopen(place.get(), request.flags) : -1;
    return opened >= 0 ? opened : -errno;
}

std::string actionOf(const IoRequest& request)
{
    return fmt::format("{} {} at offset {} with cuFile", nameOf(request.kind), resolvePath(linkTo(request.fd)),
                       request.offset);
}

void* pointerTo(const GpuBuffer& buffer)
{
    return reinterpret_cast<void*>(buffer.address()); // NOLINT(performance-no-int-to-ptr)
}

class KnownFile : Immovable {
public:
    /// `own` is `fd` or empty.
    explicit KnownFile(int fd, Descriptor own = {}) : own_(std::move(own))
    {
        cufile::FileDescription description{.type = cufile::byDescriptor, .fd = fd};
        if (const unsigned code = cufile::library().api.handleRegister(&handle_, &description).code;
            code != cufile::success) {
            throw cufile::errorOf(code, fmt::format("open {} with cuFile", resolvePath(linkTo(fd))));
        }
    }
    ~KnownFile() { cufile::library().api.handleDeregister(handle_); }

    [[nodiscard]] cufile::Handle handle() const { return handle_; }

private:
    Descriptor own_;
    cufile::Handle handle_ = nullptr;
};

class CufilePassage final : public Passage {
public:
    CufilePassage(std::span<const int> files, std::vector<const GpuBuffer*> buffers)
        : wanted_(buffers.size()), registered_(std::move(buffers))
    {
        for (const int fd : files) {
            Descriptor again(reopen(fd, fcntl(fd, F_GETFL)));
            if (const int code = errno; !again) {
                throw storageError("open", resolvePath(linkTo(fd)), code);
            }
            const int own = again.get();
            files_[fd] = std::make_unique<KnownFile>(own, std::move(again));
        }
        // For one that is refused, as when the GPU's window is full, cuFile goes through GPU buffers of its own.
        std::erase_if(registered_, [this](const GpuBuffer* buffer) {
            cuda::enter(buffer->gpu());
            return api_.bufferRegister(pointerTo(*buffer), buffer->host().size(), 0).code != cufile::success;
        });
    }

    ~CufilePassage() override
    {
        for (const GpuBuffer* buffer : registered_) {
            cuda::release(buffer->gpu(), [&] { api_.bufferDeregister(pointerTo(*buffer)); });
        }
    }

    std::int32_t transfer(const IoRequest& request, const GpuBuffer& buffer) override
    {
        cufile::Handle file = handleOf(request.fd);
        if (file == nullptr) {
            return -EBADF;
        }
        const auto offset = static_cast<off_t>(request.offset);
        const auto within = static_cast<off_t>(buffer.offsetOf(request.data));
        const bool reads = request.kind == OpKind::Read;
        errno = 0;
        const ssize_t moved = reads ? api_.read(file, pointerTo(buffer), request.length, offset, within)
                                    : api_.write(file, pointerTo(buffer), request.length, offset, within);
        if (moved == -1) {
            // cuFile also reports some failures of its own that way.
            const int code = errno != 0 ? errno : EIO;
            if (const std::string logged = cufile::loggedErrors(); !logged.empty()) {
                throw Error(fmt::format("cannot {}: {}.{} Look at the storage, and run `gdscheck -p` on this node.",
                                        actionOf(request), systemMessage(code), logged));
            }
            return -code;
        }
        if (moved < -static_cast<ssize_t>(cufile::firstError)) {
            throw cufile::errorOf(static_cast<unsigned>(-moved), actionOf(request));
        }
        return static_cast<std::int32_t>(moved);
    }

    std::int32_t perform(const IoRequest& request) override
    {
        if (request.kind == OpKind::Close) {
            // First, as another slot may be given the same number the moment that it is closed.
            std::unique_lock lock(mutex_);
            const auto forgotten = files_.extract(request.fd);
            lock.unlock();
        }
        const bool opens = request.kind == OpKind::Open || request.kind == OpKind::Create;
        if (!opens || (request.flags & O_DIRECTORY) != 0) {
            return performNow(request).value;
        }
        const int fd = openForCufile(request);
        if (fd < 0) {
            return fd;
        }
        Descriptor opened(fd);
        auto file = std::make_unique<KnownFile>(fd);
        const std::scoped_lock lock(mutex_);
        files_[fd] = std::move(file);
        return opened.release();
    }

    [[nodiscard]] std::string detail() const override
    {
        return std::string(registered_.size() == wanted_ ? "all buffers registered with cuFile" : unregisteredBuffers);
    }

private:
    cufile::Handle handleOf(int fd)
    {
        const std::scoped_lock lock(mutex_);
        const auto found = files_.find(fd);
        return found != files_.end() ? found->second->handle() : nullptr;
    }

    const cufile::Api& api_ = cufile::library().api;
    std::size_t wanted_;
    std::vector<const GpuBuffer*> registered_;
    std::mutex mutex_;
    /// By the descriptor that requests name.
    std::unordered_map<int, std::unique_ptr<KnownFile>> files_;
};

} // namespace

std::unique_ptr<Passage> makeCufilePassage(std::span<const int> files, std::vector<const GpuBuffer*> buffers)
{
    return std::make_unique<CufilePassage>(files, std::move(buffers));
}

} // namespace fg
