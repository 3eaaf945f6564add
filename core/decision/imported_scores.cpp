#include "core/decision/imported_scores.h"

#include "core/measure/text.h"
#include "core/record/imported.h"

#include <fmt/core.h>

namespace fg {

std::string importedScoresOf(const Run& run)
{
    const ImportRecord record = importOf(run);
    std::vector<std::string> scores;
    for (const auto& [label, text] : record.details) {
        if (label == "IO500 score" || label == "IO500 bandwidth" || label == "IO500 metadata") {
            scores.push_back(fmt::format("{} {}", label, text));
        }
    }
    return join(scores, "; ");
}

} // namespace fg
