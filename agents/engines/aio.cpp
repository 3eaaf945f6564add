#include "agents/engines/engine.h"
#include "core/measure/error.h"

#include <fmt/core.h>
#include <linux/aio_abi.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace fg {
namespace {

/// Linux's native asynchronous I/O. It has only reads, writes and syncs, so the rest blocks the worker.
class AioEngine final : public Engine {
public:
    explicit AioEngine(const EngineSetup& setup) : blocks_(setup.slotCount), events_(setup.slotCount)
    {
        batch_.reserve(setup.slotCount);
        if (syscall(SYS_io_setup, setup.slotCount, &context_) != 0) {
            throw Error(errno == EAGAIN ? "the system's limit fs.aio-max-nr is used up"
                                        : fmt::format("native AIO could not be set up ({})", systemMessage(errno)));
        }
    }
    ~AioEngine() override { syscall(SYS_io_destroy, context_); }

    void submit(std::span<const IoRequest> requests, std::vector<IoResult>& results) override
    {
        batch_.clear();
        for (const IoRequest& request : requests) {
            if (request.length == 0 && request.kind != OpKind::Fsync) {
                results.push_back(performNow(request));
            } else {
                batch_.push_back(&prepare(request));
            }
        }
        for (std::size_t sent = 0; sent < batch_.size();) {
            const long count = syscall(SYS_io_submit, context_, batch_.size() - sent, &batch_[sent]);
            if (count > 0) {
                sent += static_cast<std::size_t>(count);
            } else {
                const int code = count < 0 ? errno : EAGAIN;
                results.push_back(refused(*batch_[sent++], code));
            }
        }
        timespec noWait{};
        reap(&noWait, results);
    }

    void wait(Duration until, std::vector<IoResult>& results) override
    {
        timespec left = until == never ? timespec{} : timeLeft(until);
        reap(until == never ? nullptr : &left, results);
    }

    [[nodiscard]] std::string detail() const override { return "io_submit in batches"; }

private:
    iocb& prepare(const IoRequest& request)
    {
        const bool syncs = request.kind == OpKind::Fsync;
        const auto transfer = request.kind == OpKind::Read ? IOCB_CMD_PREAD : IOCB_CMD_PWRITE;
        iocb& block = blocks_[request.slot];
        block.aio_data = request.slot;
        block.aio_lio_opcode = syncs ? IOCB_CMD_FSYNC : transfer;
        block.aio_fildes = static_cast<std::uint32_t>(request.fd);
        block.aio_buf = syncs ? 0 : reinterpret_cast<std::uintptr_t>(request.data);
        block.aio_nbytes = request.length;
        block.aio_offset = syncs ? 0 : static_cast<std::int64_t>(request.offset);
        return block;
    }

    static IoResult refused(const iocb& block, int code)
    {
        const auto slot = static_cast<std::uint32_t>(block.aio_data);
        // Linux has had the asynchronous fsync only since 4.18.
        if (block.aio_lio_opcode == IOCB_CMD_FSYNC && code == EINVAL) {
            return performNow({OpKind::Fsync, slot, static_cast<int>(block.aio_fildes)});
        }
        return {slot, -code};
    }

    void reap(timespec* timeout, std::vector<IoResult>& results)
    {
        const long count = syscall(SYS_io_getevents, context_, 1L, events_.size(), events_.data(), timeout);
        for (long at = 0; at < count; ++at) {
            results.push_back(
                {static_cast<std::uint32_t>(events_[at].data), static_cast<std::int32_t>(events_[at].res)});
        }
    }

    aio_context_t context_ = 0;
    std::vector<iocb> blocks_;
    std::vector<iocb*> batch_;
    std::vector<io_event> events_;
};

} // namespace

std::unique_ptr<Engine> makeAioEngine(const EngineSetup& setup)
{
    return std::make_unique<AioEngine>(setup);
}

} // namespace fg
