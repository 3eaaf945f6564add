#include "agents/engines/engine.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <liburing.h>
#include <sched.h>

#include <thread>

namespace fg {
namespace {

struct Mode {
    unsigned flags;
    std::string_view name;
};

// Best first. A kernel answers EINVAL to a flag that it lacks; its version says nothing, since vendors backport.
constexpr std::array modes{
    Mode{IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN, "deferred task work"},
    Mode{IORING_SETUP_COOP_TASKRUN, "cooperative task work"},
    Mode{0, "plain ring"},
};

std::string refusal(int code)
{
    if (code == ENOSYS) {
        return "this kernel has no io_uring";
    }
    if (code == EPERM || code == EACCES) {
        return "io_uring is forbidden here (kernel.io_uring_disabled, or a container's seccomp profile)";
    }
    if (code == ENOMEM) {
        return "io_uring's rings do not fit in the limit on locked memory (ulimit -l)";
    }
    return fmt::format("io_uring could not be set up ({})", systemMessage(code));
}

class UringEngine final : public Engine {
public:
    explicit UringEngine(const EngineSetup& setup) : setup_(setup)
    {
        openRing();
        // Each of these is a saving that the kernel may refuse.
        const auto files = static_cast<unsigned>(setup.files.size());
        fixedFiles_ =
            note(files > 0 && io_uring_register_files(&ring_, setup.files.data(), files) == 0, "registered files");
        note(io_uring_register_ring_fd(&ring_) == 1, "registered ring");
        // By default at most four kernel workers per CPU serve requests that block, whatever the depth.
        std::array<unsigned, 2> workers{setup.slotCount, setup.slotCount};
        note(io_uring_register_iowq_max_workers(&ring_, workers.data()) == 0, "a kernel worker per slot");
        // They do not inherit the CPUs that this thread is pinned to.
        if (cpu_set_t cpus{}; sched_getaffinity(0, sizeof cpus, &cpus) == 0) {
            io_uring_register_iowq_aff(&ring_, sizeof cpus, &cpus);
        }
        note(setup.submitCanBlock, "sent through kernel workers");
        note(setup.pollsDevice, "device polled");
    }

    ~UringEngine() override
    {
        // A closed ring is torn down later, and the next run may need the locked memory now.
        if (fixedBuffers_) {
            io_uring_unregister_buffers(&ring_);
        }
        io_uring_queue_exit(&ring_);
    }

    void lockBuffers() override
    {
        const iovec buffers{setup_.buffers.data(), setup_.buffers.size()};
        fixedBuffers_ = note(io_uring_register_buffers(&ring_, &buffers, 1) == 0, "registered buffers");
    }

    void submit(std::span<const IoRequest> requests, std::vector<IoResult>& results) override
    {
        for (const IoRequest& request : requests) {
            // A ring that polls takes only reads and writes.
            if (request.length == 0 && (setup_.pollsDevice || needsThread(request.kind))) {
                results.push_back(performNow(request));
            } else {
                prepare(*io_uring_get_sqe(&ring_), request);
            }
        }
        reap(io_uring_submit_and_get_events(&ring_), results);
    }

    void wait(Duration until, std::vector<IoResult>& results) override
    {
        if (until == never) {
            reap(io_uring_submit_and_wait(&ring_, 1), results);
            return;
        }
        const timespec left = timeLeft(until);
        __kernel_timespec timeout{left.tv_sec, left.tv_nsec};
        io_uring_cqe* first = nullptr;
        reap(io_uring_submit_and_wait_timeout(&ring_, &first, 1, &timeout, nullptr), results);
    }

    [[nodiscard]] std::string detail() const override { return join(features_, ", "); }

private:
    void openRing()
    {
        int status = -EINVAL;
        for (const auto* mode = modes.begin(); mode != modes.end() && status == -EINVAL; ++mode) {
            status = tryRing(mode->flags | (setup_.pollsDevice ? IORING_SETUP_IOPOLL : 0));
            note(status == 0, mode->name);
        }
        if (status < 0) {
            throw Error(refusal(-status));
        }
        if ((ring_.features & IORING_FEAT_EXT_ARG) == 0) {
            io_uring_queue_exit(&ring_);
            throw Error("this kernel's io_uring is older than Linux 5.11 and cannot wait with a timeout");
        }
    }

    /// Rings that were closed a moment ago still count against the limit on locked memory.
    int tryRing(unsigned flags)
    {
        const Duration deadline = monotonicNow() + 500ms;
        int status = 0;
        while ((status = io_uring_queue_init(setup_.slotCount, &ring_, flags)) == -ENOMEM &&
               monotonicNow() < deadline) {
            std::this_thread::sleep_for(20ms);
        }
        return status;
    }

    bool note(bool present, std::string_view feature)
    {
        if (present) {
            features_.emplace_back(feature);
        }
        return present;
    }

    void prepare(io_uring_sqe& entry, const IoRequest& request) const
    {
        const int file = fixedFiles_ ? static_cast<int>(request.file) : request.fd;
        if (request.length > 0) {
            const bool reads = request.kind == OpKind::Read;
            const int plain = reads ? IORING_OP_READ : IORING_OP_WRITE;
            const int fixed = reads ? IORING_OP_READ_FIXED : IORING_OP_WRITE_FIXED;
            io_uring_prep_rw(fixedBuffers_ ? fixed : plain, &entry, file, request.data, request.length, request.offset);
        } else if (request.kind == OpKind::Fsync) {
            io_uring_prep_fsync(&entry, file, 0);
        } else if (request.kind == OpKind::Open || request.kind == OpKind::Create) {
            io_uring_prep_openat(&entry, request.fd, request.data, request.flags, newFileMode);
        } else if (request.kind == OpKind::Rename) {
            io_uring_prep_renameat(&entry, request.fd, request.data, request.fd, request.newName(), 0);
        } else if (request.kind == OpKind::Delete) {
            io_uring_prep_unlinkat(&entry, request.fd, request.data, 0);
        } else {
            io_uring_prep_close(&entry, request.fd);
        }
        // Opens too: once a name is cached, the kernel waits for the server's answer on the submitting thread.
        entry.flags = (fixedFiles_ ? IOSQE_FIXED_FILE : 0) | (setup_.submitCanBlock ? IOSQE_ASYNC : 0);
        entry.user_data = request.slot;
    }

    void reap(int status, std::vector<IoResult>& results)
    {
        if (status < 0 && status != -ETIME && status != -EINTR && status != -EAGAIN && status != -EBUSY) {
            throw Error(fmt::format("io_uring stopped working: {}. Set engine = \"sync\".", systemMessage(-status)));
        }
        unsigned head = 0;
        unsigned seen = 0;
        io_uring_cqe* completion = nullptr;
        io_uring_for_each_cqe(&ring_, head, completion)
        {
            results.push_back({static_cast<std::uint32_t>(completion->user_data), completion->res});
            ++seen;
        }
        io_uring_cq_advance(&ring_, seen);
    }

    EngineSetup setup_;
    io_uring ring_{};
    bool fixedBuffers_ = false;
    bool fixedFiles_ = false;
    std::vector<std::string> features_;
};

} // namespace

std::unique_ptr<Engine> makeUringEngine(const EngineSetup& setup)
{
    return std::make_unique<UringEngine>(setup);
}

} // namespace fg
