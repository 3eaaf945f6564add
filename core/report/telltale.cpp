#include "core/report/telltale.h"

#include "core/measure/text.h"
#include "core/query/replacer.h"

#include <algorithm>

namespace fg {
namespace {

/// A name that ends in a short word counts only where a word ends: "array-benchmark" does not name "Array B".
bool names(const std::vector<std::string>& words, const std::vector<std::string>& name)
{
    const std::string wanted = join(name, "");
    if (!name.empty() && name.back().size() > 3) {
        return join(words, "").find(wanted) != std::string::npos;
    }
    for (auto first = words.begin(); first != words.end(); ++first) {
        std::string run;
        if (std::any_of(first, words.end(), [&](const std::string& word) { return (run += word) == wanted; })) {
            return true;
        }
    }
    return false;
}

} // namespace

std::optional<std::string> rivalNamedIn(const std::filesystem::path& file, std::span<const std::string> candidates,
                                        std::string_view vendor)
{
    const std::vector<std::string> words = wordsIn(file.stem().string());
    const auto found = std::ranges::find_if(candidates, [&](const std::string& candidate) {
        return folded(candidate) != folded(vendor) && names(words, wordsIn(candidate));
    });
    return found == candidates.end() ? std::nullopt : std::optional(*found);
}

} // namespace fg
