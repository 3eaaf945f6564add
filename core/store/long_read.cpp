#include "core/store/long_read.h"

#include "core/measure/error.h"
#include "core/store/writer_lock.h"

#include <fmt/core.h>

namespace fg {
namespace {

constexpr int mostAttempts = 3;

auto stampOf(const std::filesystem::path& file)
{
    std::error_code unknown;
    return std::pair(std::filesystem::last_write_time(file, unknown), std::filesystem::file_size(file, unknown));
}

} // namespace

void readUndisturbed(const std::filesystem::path& evaluation, const std::function<void(const StoreReader&)>& read)
{
    for (int attempt = 0; attempt < mostAttempts; ++attempt) {
        const auto before = stampOf(evaluation);
        const StoreReader reader(evaluation);
        // A reader that knows of the writer has a snapshot from SQLite.
        const auto wasUndisturbed = [&] {
            return reader.hasWriter() || (!WriterLock::isHeld(evaluation) && stampOf(evaluation) == before);
        };
        try {
            read(reader);
            if (wasUndisturbed()) {
                return;
            }
        } catch (const BadInput&) {
            if (wasUndisturbed()) {
                throw;
            }
        }
    }
    throw Error(fmt::format("cannot read {}: it kept changing while it was read, so nothing was written. Try again "
                            "when nobody adds to it.",
                            evaluation.string()));
}

} // namespace fg
