#include "tests/bench/bare_loop.h"

#include "core/measure/error.h"
#include "core/measure/histogram.h"
#include "core/measure/random.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <liburing.h>

#include <future>

namespace fg::bench {
namespace {

void check(int result, std::string_view action)
{
    if (result < 0) {
        throw Error(fmt::format("the bare loop cannot {}: {}. It needs Linux 6.1.", action, systemMessage(-result)));
    }
}

class Loop : Immovable {
public:
    Loop(const Job& job, const std::filesystem::path& file, std::uint64_t seed)
        : size_(static_cast<unsigned>(job.blockSize)),
          depth_(job.depth),
          blocks_(job.datasetSize / job.blockSize),
          file_(::open(file.c_str(), O_RDONLY | O_NOATIME | O_CLOEXEC)),
          buffers_(static_cast<char*>(std::aligned_alloc(4 * kib, job.blockSize * job.depth)), &std::free),
          random_(seed)
    {
        check(io_uring_queue_init(depth_, &ring_, IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN),
              "make a ring");
        const int fd = file_.get();
        const iovec whole{buffers_.get(), static_cast<std::size_t>(job.blockSize * job.depth)};
        check(io_uring_register_ring_fd(&ring_), "register its ring");
        check(io_uring_register_files(&ring_, &fd, 1), "register its file");
        check(io_uring_register_buffers(&ring_, &whole, 1), "register its buffers");
    }
    ~Loop() { io_uring_queue_exit(&ring_); }

    /// Gives the reads per second.
    double runFor(Duration length)
    {
        Histogram latency;
        const Duration start = monotonicNow();
        Duration now = start;
        while (now - start < length) {
            const Duration sent = now;
            readBatch();
            now = monotonicNow();
            latency.record(now - sent, depth_);
        }
        return static_cast<double>(latency.count()) / toSeconds(now - start);
    }

private:
    void readBatch()
    {
        for (unsigned slot = 0; slot < depth_; ++slot) {
            io_uring_sqe* entry = io_uring_get_sqe(&ring_);
            io_uring_prep_read_fixed(entry, 0, buffers_.get() + (slot * size_), size_, random_.below(blocks_) * size_,
                                     0);
            entry->flags |= IOSQE_FIXED_FILE;
        }
        check(io_uring_submit_and_wait(&ring_, depth_), "submit");
        for (unsigned slot = 0; slot < depth_; ++slot) {
            io_uring_cqe* completion = nullptr;
            check(io_uring_wait_cqe(&ring_, &completion), "wait");
            check(std::cmp_equal(completion->res, size_) ? 0 : -EIO, "read");
            io_uring_cqe_seen(&ring_, completion);
        }
    }

    unsigned size_;
    unsigned depth_;
    std::uint64_t blocks_;
    Descriptor file_;
    std::unique_ptr<char, decltype(&std::free)> buffers_;
    Random random_;
    io_uring ring_{};
};

} // namespace

Reading runBareLoop(const Job& job, const std::filesystem::path& file, int threads)
{
    std::vector<std::future<double>> rates(threads);
    for (int thread = 0; thread < threads; ++thread) {
        rates[thread] = std::async(std::launch::async, [&, thread] {
            Loop loop(job, file, deriveSeed(monotonicNow().count(), thread));
            loop.runFor(job.warmup);
            return loop.runFor(job.duration);
        });
    }
    Reading reading;
    for (std::future<double>& rate : rates) {
        reading.iops += rate.get();
    }
    return reading;
}

} // namespace fg::bench
