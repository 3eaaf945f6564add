#include "agents/loaded/gpu/trial.h"

#include "agents/data/buffers.h"
#include "agents/data/sectors.h"
#include "agents/data/storage_error.h"

#include <fcntl.h>

#include <cerrno>

namespace fg {
namespace {

/// That of a place's own trial, which is over by now.
constexpr const char* trialName = "trial";
/// Above the sizes for which cuFile prefers a copy.
constexpr std::uint32_t trialSize = mib;

void transfer(GpuEngines& engines, const Needs& needs, int fd, const std::string& path)
{
    const Buffers buffer(1, Bytes{trialSize});
    SectorWriter(0, 0).fill(buffer.all(), 0);
    if (pwrite(fd, buffer.at(0), trialSize, 0) < 0 || fsync(fd) != 0) {
        throw storageError("write in", path, errno);
    }
    const std::unique_ptr<Engine> engine = engines.make({{.buffers = buffer.all(), .files = {&fd, 1}}}, 0);
    engines.meter()->start({});
    for (const OpKind kind : {OpKind::Write, OpKind::Read}) {
        const IoRequest request{.kind = kind, .fd = fd, .length = trialSize, .data = buffer.at(0)};
        std::vector<IoResult> results;
        // With one slot, the engine is done when it returns.
        engine->submit({&request, needs.uses(kind) ? 1U : 0U}, results);
        if (!results.empty() && results.front().value <= 0) {
            const std::string why = engine->whyFailed(0);
            const int code = results.front().value < 0 ? -results.front().value : ENODATA;
            throw why.empty() ? storageError("move data between a GPU and", path, code) : Error(why);
        }
    }
    engines.meter()->judgeTrial();
}

} // namespace

void tryGpuTransfer(GpuEngines& engines, const Needs& needs, bool direct, const Folder& home)
{
    try {
        const Descriptor file = home.open(trialName, O_RDWR | O_CREAT | (direct ? O_DIRECT : 0));
        transfer(engines, needs, file.get(), home.path());
    } catch (const Error&) {
        unlinkat(home.fd(), trialName, 0);
        throw;
    }
    unlinkat(home.fd(), trialName, 0);
}

} // namespace fg
