#include "core/conduct/conduct.h"
#include "core/measure/text.h"
#include "core/store/reader.h"
#include "core/store/writer.h"

namespace fg {

void setExclusion(const std::filesystem::path& evaluation, RunId run, const std::optional<std::string>& reason)
{
    if (reason && trim(*reason).empty()) {
        throw BadInput("cannot exclude a run without a reason. Say why, as a reviewer will ask.");
    }
    // A writer would create a file that is not there.
    std::ignore = StoreReader(evaluation);
    StoreWriter(evaluation).setExclusion(run, reason);
}

} // namespace fg
