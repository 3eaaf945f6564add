#include "core/settings/metadata.h"

#include "core/measure/text.h"
#include "core/settings/kinds.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr auto operations =
    std::to_array<std::string_view>({"create", "stat", "open", "list", "rename", "delete", "lock"});
constexpr std::string_view usualOperations = "create, stat, open, list, rename, delete";

std::optional<std::string> canonicalOperations(std::string_view text)
{
    if (lowerCase(trim(text)) == "usual") {
        return std::nullopt;
    }
    std::array<bool, operations.size()> chosen{};
    for (const std::string_view name : split(text, ',')) {
        const auto* found = std::ranges::find(operations, lowerCase(trim(name)));
        if (found == operations.end()) {
            throw BadInput(fmt::format("{} is not an operation. Use \"usual\", or some of: {}, lock.",
                                       quote(trim(name)), usualOperations));
        }
        chosen.at(static_cast<std::size_t>(found - operations.begin())) = true;
    }
    std::vector<std::string> names;
    for (std::size_t index = 0; index < operations.size(); ++index) {
        if (chosen.at(index)) {
            names.emplace_back(operations.at(index));
        }
    }
    return join(names, ", ");
}

bool looksUp(const WorkloadSettings& settings)
{
    return hasOperation(settings, "stat") || hasOperation(settings, "open");
}

DatasetShape dataset(const WorkloadSettings& settings)
{
    return settings.isSet("dataset_files") ? DatasetShape{settings.count("dataset_files"), Bytes{4 * kib}}
                                           : DatasetShape{};
}

/// The files that are locked lie in the first shared folder.
Footprint footprint(const WorkloadSettings& settings, std::uint64_t /*nodes*/)
{
    const auto workers = static_cast<std::uint32_t>(settings.count("workers"));
    const std::uint64_t population = populationOf(settings);
    const bool locks = hasOperation(settings, "lock");
    const bool shared = settings.choice("folders") == "shared";
    return {.sharing = settings.isSet("dataset_files") ? Sharing::WherePossible : Sharing::None,
            .ownFolders = shared || population == 0 ? 0 : workers,
            .sharedFolders = (locks ? 1U : 0U) + (shared ? 1U : 0U),
            .files = (workers * population) + (locks ? settings.count("lock_files") : 0)};
}

void check(const WorkloadSettings& settings)
{
    if (const std::string_view engine = settings.choice("engine"); engine == "io_uring" || engine == "aio") {
        throw SettingError("engine", fmt::format("engine: {} cannot list a folder or wait for a lock, so metadata "
                                                 "uses ordinary calls. Leave engine out.",
                                                 engine));
    }
    if (settings.choice("poll") == "device") {
        throw SettingError("poll", "poll: only reads and writes can poll a device. Leave poll out.");
    }
    if (hasOperation(settings, "create") != hasOperation(settings, "delete")) {
        throw SettingError("operations", "operations: create and delete go together, so that the number of files "
                                         "stays the same. Name both, or neither.");
    }
    for (const char* key : {"files", "folders"}) {
        requireEffect(settings, key, populationOf(settings) > 0, "an operation on the workers' own files");
    }
    for (const char* key : {"lock_files", "lock_hold"}) {
        requireEffect(settings, key, hasOperation(settings, "lock"), "lock among the operations");
    }
    requireEffect(settings, "dataset_files", looksUp(settings), "stat or open among the operations");
    requireEffect(settings, "list_every", hasOperation(settings, "list") && settings.notation("operations") != "list",
                  "list and another among the operations");
}

/// No data is moved, so files are opened as applications open them.
std::vector<Setting> withoutDirect(std::vector<Setting> settings)
{
    Setting& cache = *std::ranges::find(settings, "cache", &Setting::name);
    cache.byDefault = "cold";
    cache.choices = {"cold"};
    cache.help = "No data is moved, so there is no choice. A client's cache of names and attributes stays as it is.";
    return settings;
}

} // namespace

bool hasOperation(const WorkloadSettings& metadata, std::string_view operation)
{
    const std::string_view given = metadata.notation("operations");
    return (given.empty() ? usualOperations : given).find(operation) != std::string_view::npos;
}

std::uint64_t populationOf(const WorkloadSettings& metadata)
{
    const bool needed = hasOperation(metadata, "create") || hasOperation(metadata, "rename") ||
                        hasOperation(metadata, "list") || (looksUp(metadata) && !metadata.isSet("dataset_files"));
    return needed ? metadata.count("files") : 0;
}

WorkloadKind metadataKind()
{
    using enum SettingType;
    return {
        .name = "metadata",
        .help = "Workers create, stat, open, list, rename and delete empty files, round after round.",
        .settings = withoutDirect(withCommonSettings({
            {.name = "operations",
             .type = Choice,
             .byDefault = "usual",
             .help = "What a round has, once each, of create, stat, open, list, rename, delete and lock. `usual` is "
                     "all but lock.",
             .choices = {"usual"},
             .notation = {"some of them, like `stat, open`", canonicalOperations}},
            {"workers", Count, "8", "1", "256", "Threads per node, each with one operation in flight."},
            {.name = "folders",
             .type = Choice,
             .byDefault = "private",
             .help = "A folder for each worker, or one for all workers of all nodes.",
             .choices = {"private", "shared"}},
            shrinking({"files", Count, "200", "1", "10000000", "Files per worker, which it makes during warm-up."}),
            shrinking({"dataset_files", Count, "", "1", "100000000",
                       "Files per node that are written beforehand. If given, stat and open go to those, and to "
                       "another node's where the path is shared."}),
            {"list_every", Count, "100", "1", "1000000000", "Only one round in this many lists the folder."},
            {"lock_files", Count, "1", "1", "4096", "The workers of all nodes are dealt out over this many locks."},
            {"lock_hold", Time, "0s", "0s", "100ms", "How long a worker keeps its lock."},
        })),
        .check = check,
        .dataset = dataset,
        .governingMetric = [](const WorkloadSettings&) { return std::string("metadata.iops"); },
        .flatOut = [](const WorkloadSettings& settings) -> SettingTexts {
            return {{"queue_depth", "1"}, {"workers", std::to_string(settings.count("workers"))}};
        },
        .footprint = footprint,
    };
}

} // namespace fg
