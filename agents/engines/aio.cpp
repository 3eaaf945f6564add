#include "agents/engines/engine.h"
#include "core/measure/error.h"

#include <fmt/core.h>
#include <linux/aio_abi.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace fg {
namespace {

/// Linux's native asynchronous I/O. It has no open or close, so those block the worker.
class AioEngine final : public Engine {
public:
    explicit AioEngine(const EngineSetup& setup)
        : openFlags_(setup.openFlags), blocks_(setup.slotCount), events_(setup.slotCount)
    {
        batch_.reserve(setup.slotCount);
        if (syscall(SYS_io_setup, setup.slotCount, &context_) != 0) {
            throw Error(errno == EAGAIN ? "the system's limit fs.aio-max-nr is used up"
                                        : fmt::format("native AIO could not be set up ({})", systemMessage(errno)));
        }
    }
    ~AioEngine() override { syscall(SYS_io_destroy, context_); }

    void exchange(std::span<const IoRequest> requests, Duration until, std::vector<IoResult>& results) override
    {
        batch_.clear();
        for (const IoRequest& request : requests) {
            if (request.kind == OpKind::Read || request.kind == OpKind::Write) {
                batch_.push_back(&prepare(request));
            } else {
                results.push_back(performNow(request, openFlags_));
            }
        }
        submit(results);
        timespec timeout = until == never ? timespec{} : timeLeft(until);
        const long count = syscall(SYS_io_getevents, context_, results.empty() ? 1L : 0L, events_.size(),
                                   events_.data(), until == never ? nullptr : &timeout);
        for (long at = 0; at < count; ++at) {
            results.push_back(
                {static_cast<std::uint32_t>(events_[at].data), static_cast<std::int32_t>(events_[at].res)});
        }
    }

    [[nodiscard]] std::string detail() const override { return "io_submit in batches"; }

private:
    iocb& prepare(const IoRequest& request)
    {
        iocb& block = blocks_[request.slot];
        block.aio_data = request.slot;
        block.aio_lio_opcode = request.kind == OpKind::Read ? IOCB_CMD_PREAD : IOCB_CMD_PWRITE;
        block.aio_fildes = static_cast<std::uint32_t>(request.fd);
        block.aio_buf = reinterpret_cast<std::uintptr_t>(request.data);
        block.aio_nbytes = request.length;
        block.aio_offset = static_cast<std::int64_t>(request.offset);
        return block;
    }

    void submit(std::vector<IoResult>& results)
    {
        for (std::size_t sent = 0; sent < batch_.size();) {
            const long count = syscall(SYS_io_submit, context_, batch_.size() - sent, &batch_[sent]);
            if (count > 0) {
                sent += static_cast<std::size_t>(count);
            } else {
                results.push_back({static_cast<std::uint32_t>(batch_[sent++]->aio_data), count < 0 ? -errno : -EAGAIN});
            }
        }
    }

    int openFlags_;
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
