#include "core/plan/gallery.h"

#include "core/measure/text.h"
#include "core/plan/editing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

struct Stage {
    std::string_view kind;
    std::string_view title;
};

/// A kind that is not here goes by its own name.
constexpr auto stages = std::to_array<Stage>({
    {"block", "Spec sheet"},
    {"training", "Training"},
    {"checkpoint", "Checkpoints"},
    {"metadata", "Metadata"},
    {"vector", "Vector search"},
    {"kvcache", "KV cache"},
    {"trace", "Your trace"},
    {"command", "Your own command"},
});

std::vector<Shelf> stockShelves()
{
    std::vector<Shelf> shelves{{"Suites", "Ready-made sets of workloads that cover every stage."}};
    for (const Preset& preset : presets()) {
        if (preset.isSuite()) {
            shelves.front().offers.push_back({"preset", preset.name, preset.help});
        }
    }
    for (const WorkloadKind& kind : workloadKinds()) {
        const auto* stage = std::ranges::find(stages, kind.name, &Stage::kind);
        Shelf shelf{std::string(stage != stages.end() ? stage->title : kind.name), std::string(kind.help)};
        for (const Preset& preset : presets()) {
            if (!preset.isSuite() && preset.recipes.front().kind == &kind) {
                shelf.offers.push_back({"preset", preset.name, preset.help});
            }
        }
        shelf.offers.push_back({"kind", std::string(kind.name), "Your own, starting from the defaults."});
        if (kind.name == "trace") {
            shelf.offers.back().help = "Asks for the file, and replays it once.";
            shelf.offers.back().file = "";
        }
        shelves.push_back(std::move(shelf));
    }
    return shelves;
}

/// In lower case.
std::vector<std::string> namesOf(const OutlineTable& workload)
{
    const std::string own = lowerCase(workload.text("name"));
    const std::vector<Recipe> recipes = recipesBehind(workload);
    if (!own.empty() && recipes.size() < 2) {
        return {own};
    }
    std::vector<std::string> names;
    names.reserve(recipes.size());
    for (const Recipe& recipe : recipes) {
        names.push_back((own.empty() ? "" : own + ": ") + lowerCase(recipe.name));
    }
    return names;
}

/// Empty if the offer's usual names are free.
std::string freeName(const Outline& outline, const Offer& offer)
{
    std::set<std::string> taken;
    for (const OutlineTable& table : outline.tables) {
        if (table.ref.name == "workload") {
            std::ranges::move(namesOf(table), std::inserter(taken, taken.end()));
        }
    }
    for (int number = 1;; ++number) {
        const std::string name = number == 1 ? "" : fmt::format("{} {}", offer.name, number);
        const OutlineTable added{.entries = {{offer.key, {offer.name}}, {"name", {name}}}};
        if (std::ranges::none_of(namesOf(added), [&](const std::string& each) { return taken.contains(each); })) {
            return name;
        }
    }
}

} // namespace

const std::vector<Shelf>& gallery()
{
    static const std::vector<Shelf> shelves = stockShelves();
    return shelves;
}

std::string withWorkload(std::string_view text, const Offer& offer, std::string_view shrink)
{
    std::vector<std::string> lines;
    if (offer.key == "preset") {
        lines.push_back("# " + offer.help);
    }
    if (const std::string name = freeName(outlineOf(text), offer); !name.empty()) {
        lines.push_back("name = " + tomlString(name));
    }
    lines.push_back(offer.key + " = " + tomlString(offer.name));
    if (offer.file) {
        lines.push_back("file = " + tomlString(*offer.file));
    } else if (!shrink.empty()) {
        lines.push_back(fmt::format("shrink = {}  # divides the amounts of data", shrink));
    }
    return withTable(text, "workload", lines);
}

std::vector<Recipe> recipesBehind(const OutlineTable& workload)
{
    try {
        if (workload.find("preset") == nullptr) {
            const WorkloadKind& kind = workloadKind(workload.text("kind"));
            return {{.name = std::string(kind.name), .kind = &kind}};
        }
        std::vector<Recipe> recipes = presetNamed(workload.text("preset")).recipes;
        for (Recipe& recipe : recipes) {
            recipe.fromPreset = true;
        }
        return recipes;
    } catch (const BadInput&) {
        return {};
    }
}

} // namespace fg
