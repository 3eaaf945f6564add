#include "core/analysis/gds.h"

#include "core/analysis/cufile_proof.h"
#include "core/analysis/participants.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/cufile_details.h"
#include "core/record/imported.h"
#include "core/record/signals/gpus.h"
#include "core/record/signals/path.h"
#include "core/record/telemetry.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

/// The counters are in whole MiB, and are read a moment apart from the run's own.
constexpr double directShare = 0.9;
constexpr double fallbackShare = 0.5;
constexpr double leastTelling = 16.0 * mib;
constexpr double leastCovered = 0.8;

bool runsCommand(const Run& run)
{
    return run.lead().kind == "command";
}

bool mentions(const Run& run, std::string_view text)
{
    return run.lead().setting("command").find(text) != std::string::npos;
}

/// gdsio's transfer types 1 to 4 go through the CPU on purpose.
bool asksGdsioForIt(const Run& run)
{
    const std::string line = replaceAll(run.lead().setting("command"), " ", "");
    return mentions(run, "gdsio") &&
           std::ranges::none_of(std::array{"-x1", "-x2", "-x3", "-x4"},
                                [&](const char* type) { return line.find(type) != std::string::npos; });
}

/// What one node's counters say. Rates are in bytes per second.
struct Account {
    std::string host;
    /// Through nvidia-fs. None where it did not count, or not for long enough.
    std::optional<double> direct;
    /// By the run's own count, or for a command by that of its path.
    std::optional<double> moved;
    double seconds = 0;
    std::optional<bool> supported;
    std::optional<bool> bypass;
    bool stirred = false;
    /// "read" or "write", if nvidia-fs missed some of the run's.
    const char* missed = nullptr;
    /// The run's own totals, with what the engine `cufile` counted.
    const Interval* totals = nullptr;
};

std::optional<double> rateOf(const NodeGists& seen, std::array<const char*, 2> names, double seconds)
{
    std::optional<double> sum;
    for (const char* name : names) {
        for (const Gist& gist : seen.named(name)) {
            if (toSeconds(gist.covered) < leastCovered * seconds) {
                return std::nullopt;
            }
            sum = sum.value_or(0) + gist.mean;
        }
    }
    return sum;
}

std::optional<bool> flagOf(const NodeGists& seen, const char* name)
{
    const Gist* gist = seen.find(name);
    return gist != nullptr ? std::optional(gist->most > 0) : std::nullopt;
}

Account accountOf(const Result& result, std::size_t node)
{
    const Interval& own = result.nodes[node];
    Account account{.host = result.run.nodes[node].host, .seconds = toSeconds(own.length), .totals = &own};
    const NodeGists* seen = result.seen ? result.seen->of(account.host) : nullptr;
    if (seen == nullptr || account.seconds <= 0) {
        return account;
    }
    account.direct = rateOf(*seen, {sig::gdsReadBytes, sig::gdsWriteBytes}, account.seconds);
    account.supported = flagOf(*seen, sig::gdsSupported);
    account.bypass = flagOf(*seen, sig::gdsBypass);
    account.stirred = flagOf(*seen, sig::gdsReadBytes) == true || flagOf(*seen, sig::gdsWriteBytes) == true;
    if (runsCommand(result.run)) {
        account.moved = rateOf(*seen, {sig::pathReadBytes, sig::pathWriteBytes}, account.seconds);
        return account;
    }
    for (const auto& [operation, signal] : {std::pair{"read", sig::gdsReadBytes}, {"write", sig::gdsWriteBytes}}) {
        if (const auto tally = own.ops.find(operation); tally != own.ops.end()) {
            const auto bytes = static_cast<double>(tally->second.bytes);
            const Gist* counted = seen->find(signal);
            account.moved = account.moved.value_or(0) + (bytes / account.seconds);
            if (!nvidiaFsCovers(counted != nullptr ? counted->mean * account.seconds : 0, bytes)) {
                account.missed = operation;
            }
        }
    }
    return account;
}

GdsFinding unproven(const Account& node, std::string_view why, std::string remedy)
{
    return {GdsPath::Unproven, fmt::format("On {}, {}.", node.host, why), std::move(remedy), node.host};
}

GdsFinding fallback(const Account& node, std::string_view why)
{
    return {GdsPath::Fallback, fmt::format("On {}, {}.", node.host, why),
            "See cufile.log and `gdscheck -p` on that node, and set allow_compat_mode to false in cufile.json, so that "
            "cuFile fails rather than copies.",
            node.host};
}

/// Why few bytes through nvidia-fs do not prove a fallback. None if they do.
std::optional<GdsFinding> doubtOfFallback(const Run& run, const Account& node, const std::string& counts)
{
    if (!meansToUseGds(run)) {
        return unproven(node, counts + "; the command may not have asked for more", "Look at cuFile's own statistics.");
    }
    if (!node.bypass || mentions(run, "CUFILE_")) {
        return unproven(node, counts + ", but it is not known whether cuFile could take a direct path around it",
                        "Install gds-tools for `gdscheck`, and leave cuFile's settings to /etc/cufile.json.");
    }
    if (*node.bypass) {
        return unproven(node, counts + ", but P2PDMA or RDMA from user space is direct without being counted there",
                        "Look at cuFile's own statistics, with cufile_stats set to 3 in cufile.json.");
    }
    // A path's counters also see other programs, and a command's start and end.
    const bool tellsLittle = runsCommand(run) ? node.stirred : *node.direct >= fallbackShare * *node.moved;
    return tellsLittle ? std::optional(unproven(node, counts, "Run it again for longer, on an idle node."))
                       : std::nullopt;
}

GdsFinding findingByProbe(const Run& run, const Account& node)
{
    if (!meansToUseGds(run) && !runsCommand(run)) {
        return unproven(node, "the counters of nvidia-fs moved, though this run's engine does not use GPUDirect",
                        "Find the other program that used it, and run again without that.");
    }
    if (meansToUseGds(run) && node.supported == false && !node.stirred && !mentions(run, "CUFILE_")) {
        return fallback(node, "gdscheck says that this kind of storage has no direct path");
    }
    if (!node.direct) {
        return unproven(node, "nvidia-fs did not count the bytes of this run",
                        "Leave the gds probe on, and as root write 1 to "
                        "/sys/module/nvidia_fs/parameters/rw_stats_enabled.");
    }
    const std::string counted = "nvidia-fs counted " + format(*node.direct, Unit::BytesPerSecond);
    if (!node.moved || *node.moved * node.seconds < leastTelling) {
        return unproven(node, counted + ", but the run is not known to have moved enough to compare that with",
                        "Run it for longer, on a path that has counters.");
    }
    const std::string counts = fmt::format("{}, where the {} moved {}", counted, runsCommand(run) ? "path" : "run",
                                           format(*node.moved, Unit::BytesPerSecond));
    if (*node.direct * directShare > *node.moved) {
        return unproven(node, counts + ", so it counted other traffic too", "Run it again on an idle node.");
    }
    if (*node.direct >= directShare * *node.moved && node.missed != nullptr) {
        return unproven(node, fmt::format("{}, but too little of the {}s", counts, node.missed),
                        "See in cufile.json whether this file system has a direct path both ways.");
    }
    if (*node.direct >= directShare * *node.moved) {
        return {GdsPath::Direct, fmt::format("On {}, {}.", node.host, counts), "", node.host};
    }
    return doubtOfFallback(run, node, counts).value_or(fallback(node, counts));
}

GdsFinding findingOf(const Run& run, const Account& node)
{
    if (run.lead().setting("engine") != "cufile") {
        return findingByProbe(run, node);
    }
    GdsFinding own = cufileProofOf(node.host, *node.totals);
    if (own.path != GdsPath::Unproven) {
        return own;
    }
    GdsFinding probed = findingByProbe(run, node);
    if (probed.path == GdsPath::Unproven) {
        probed.evidence = own.evidence + replaceAll(probed.evidence, "On " + node.host + ",", " Also,");
        probed.remedy = own.remedy + (own.remedy.empty() ? "" : " There is another way. ") + probed.remedy;
    }
    return probed;
}

const GdsFinding& worstOf(std::span<const GdsFinding> findings)
{
    auto worst = std::ranges::find(findings, GdsPath::Fallback, &GdsFinding::path);
    worst = worst != findings.end() ? worst : std::ranges::find(findings, GdsPath::Unproven, &GdsFinding::path);
    return worst != findings.end() ? *worst : findings.front();
}

/// Such a run is direct, but slower for a reason that is the node's and not the storage's.
std::string remarkOnBuffers(const Run& run)
{
    const auto node = std::ranges::find_if(run.nodes, [](const RunNode& each) {
        return each.fact(fact::engineDetail).find(unregisteredBuffers) != std::string::npos;
    });
    if (node == run.nodes.end()) {
        return {};
    }
    return fmt::format(
        " On {}, cuFile could not register every buffer and so went through buffers of its own, which is slower.",
        node->host);
}

} // namespace

std::string_view nameOf(GdsPath path)
{
    constexpr std::array<std::string_view, 5> names{"not used", "direct", "fallback", "unproven", "host memory"};
    return names.at(static_cast<std::size_t>(path));
}

bool meansToUseGds(const Run& run)
{
    if (runsCommand(run)) {
        return asksGdsioForIt(run) || (mentions(run, "libcufile") && !mentions(run, "cuda_io=posix"));
    }
    return run.lead().setting("engine") == "cufile";
}

GdsFinding gdsOf(const Result& result)
{
    if (isImported(result.run)) {
        return {};
    }
    if (result.run.lead().setting("engine") == "cuda") {
        return {.path = GdsPath::HostMemory, .evidence = std::string(hostMemoryByDesign)};
    }
    const bool meant = meansToUseGds(result.run);
    std::vector<Account> nodes;
    for (std::size_t node = 0; node < std::min(workingNodes(result.run), result.nodes.size()); ++node) {
        if (Account account = accountOf(result, node); meant || runsCommand(result.run) || account.stirred) {
            nodes.push_back(std::move(account));
        }
    }
    if (nodes.empty() || (!meant && std::ranges::none_of(nodes, &Account::stirred))) {
        return {};
    }
    std::vector<GdsFinding> findings(nodes.size());
    std::ranges::transform(nodes, findings.begin(), [&](const Account& node) { return findingOf(result.run, node); });
    GdsFinding finding = worstOf(findings);
    if (findings.size() > 1) {
        finding.evidence += fmt::format(" The verdict is the same on {} of {} nodes.",
                                        std::ranges::count(findings, finding.path, &GdsFinding::path), findings.size());
    }
    finding.evidence += remarkOnBuffers(result.run);
    return finding;
}

GdsFinding gdsOf(std::span<const Result> results)
{
    std::vector<GdsFinding> findings(results.size());
    std::ranges::transform(results, findings.begin(), [](const Result& result) { return gdsOf(result); });
    return findings.empty() ? GdsFinding{} : worstOf(findings);
}

std::string directPathRemark(std::span<const Result> results)
{
    const GdsFinding finding = gdsOf(results);
    return finding.path == GdsPath::Direct ? "The direct path is proven. " + finding.evidence : "";
}

} // namespace fg
