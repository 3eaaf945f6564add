#include "core/measure/text.h"
#include "core/terms/features.h"
#include "core/terms/tables.h"

#include <algorithm>

namespace fg {
namespace {

constexpr const char* dataService = "data service";
constexpr const char* operations = "operations";

std::string title(const Term& feature)
{
    const std::string name = feature.text("name");
    return (name.empty() ? "New feature" : name) + ", weight " + feature.text("weight");
}

} // namespace

const TermTable& featureTable()
{
    using enum TermType;
    // clang-format off
    static const TermTable table{
        .name = "feature",
        .label = "Feature",
        .help = "Something to rate that no run measures. Snapshots, Replication, Compression, Encryption, QoS, "
                "Upgrades, Failure domains and Skills are there already; name one of them to change its weight.",
        .identity = {"name"},
        .keys = {
            {.name = "name", .label = "Name", .help = "What is rated.", .example = "Multi-tenancy", .required = true},
            {.name = "group", .label = "Group", .type = Choice,
             .help = "Where it is listed. A new feature is a data service unless this says otherwise.",
             .choices = {dataService, operations}},
            {.name = "weight", .label = "Weight", .type = Number,
             .help = "How much it counts beside the others. 0 leaves it out of the score.", .byDefault = "1",
             .most = 1000},
        },
        .title = title};
    // clang-format on
    return table;
}

std::vector<Feature> featuresOf(const Terms& terms)
{
    std::vector<Feature> features{
        {"Snapshots", dataService},      {"Replication", dataService}, {"Compression", dataService},
        {"Encryption", dataService},     {"QoS", dataService},         {"Upgrades", operations},
        {"Failure domains", operations}, {"Skills", operations}};
    for (const Term* term : termsIn(terms, "feature")) {
        const std::string name = term->text("name");
        const auto known = std::ranges::find_if(
            features, [&](const Feature& feature) { return lowerCase(feature.name) == lowerCase(name); });
        Feature& feature = known != features.end() ? *known : features.emplace_back(Feature{name, dataService});
        if (const std::string group = term->text("group"); !group.empty()) {
            feature.group = group;
        }
        feature.name = name;
        feature.weight = term->number("weight").value_or(1);
        feature.term = term->id;
    }
    std::ranges::stable_partition(features, [](const Feature& feature) { return feature.group == dataService; });
    return features;
}

std::vector<std::string> featureNames(const Terms& terms)
{
    const std::vector<Feature> features = featuresOf(terms);
    std::vector<std::string> names(features.size());
    std::ranges::transform(features, names.begin(), &Feature::name);
    return names;
}

} // namespace fg
