#include "app/cli/search_table.h"

#include "app/cli/table.h"
#include "core/measure/text.h"

#include <fmt/core.h>

namespace fg {

std::string searchTable(const SearchView& view, std::string_view indent)
{
    Table answers({"Candidate", "Answer, per node"});
    Table trials({"Candidate", ">GPUs per node", ">In all", ">Busy", "Repeats"});
    for (const Capacity& capacity : view.capacities) {
        std::string name = capacity.candidate + (capacity.simulated ? " (simulated)" : "");
        answers.add({name, capacity.answer()});
        for (const auto& [gpus, repeats] : capacity.scores) {
            std::vector<std::string> each;
            for (const auto& [repeat, busy] : repeats) {
                each.push_back(busyText(busy));
            }
            trials.add({name, std::to_string(gpus),
                        view.choice.nodes > 1 ? std::to_string(gpus * view.choice.nodes) : "",
                        busyText(meanOf(repeats)), each.size() > 1 ? join(each, " ") : ""});
            name.clear();
        }
    }
    return fmt::format("{}\n{}", answers.text(indent), trials.text(indent));
}

} // namespace fg
