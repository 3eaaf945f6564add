#include "core/query/bucket_tables.h"

#include "core/analysis/bucket_traffic.h"
#include "core/measure/units.h"
#include "core/record/bucket_facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

std::string nameOf(const Standing& standing)
{
    return standing.run().candidate + (standing.run().simulated() ? " (simulated)" : "");
}

std::string figureOf(const Standing& standing, const std::string& name)
{
    const Metric metric = Metric::named(name).value();
    return metric.text(standing.pooled) +
           (metric.of(standing.pooled) && metric.hasFewSamples(standing.pooled) ? "*" : "");
}

/// Drops the columns in which nothing is known, and explains the marks in the others.
CompareView::Table finished(CompareView::Table table)
{
    bool marked = false;
    for (auto column = std::ssize(table.heading) - 1; column > 0; --column) {
        const auto holds = [&](auto test) {
            return std::ranges::any_of(table.rows, [&](const auto& row) { return test(row[column]); });
        };
        marked = marked || holds([](const std::string& cell) { return cell.ends_with('*'); });
        if (!holds([](const std::string& cell) { return cell != "–"; })) {
            table.heading.erase(table.heading.begin() + column);
            for (std::vector<std::string>& row : table.rows) {
                row.erase(row.begin() + column);
            }
        }
    }
    table.title += marked ? " (* under ten samples lie beyond it)" : "";
    return table;
}

CompareView::Table endpointsTable(const Standing& standing, std::span<const EndpointShare> shares)
{
    std::vector<std::string> operations{"read", "write"};
    std::erase_if(operations, [&](const std::string& name) { return !standing.pooled.ops.contains(name); });
    CompareView::Table table{.title = "Endpoints of " + nameOf(standing), .heading = {std::string(endpointHeading)}};
    for (const std::string& operation : operations) {
        table.heading.insert(table.heading.end(), {operation, operation + " p50", operation + " p99"});
    }
    table.heading.emplace_back("retries");
    for (const EndpointShare& share : shares) {
        std::vector<std::string>& row = table.rows.emplace_back();
        row.push_back(share.url.empty()
                          ? share.name()
                          : fmt::format("{} · {}", share.place + 1, share.url.substr(share.url.find('/') + 2)));
        for (const std::string& operation : operations) {
            for (const char* statistic : {".throughput", ".p50", ".p99"}) {
                row.push_back(figureOf(standing, endpointSeries(share.place, operation) + statistic));
            }
        }
        row.push_back(std::to_string(share.retries));
    }
    return finished(std::move(table));
}

} // namespace

std::vector<CompareView::Table> bucketTables(std::span<const Standing> standings)
{
    CompareView::Table requests{.title = std::string(bucketRequestsTitle),
                                .heading = {"Candidate", "first byte p50", "first byte p99", "GET", "PUT, POST, LIST",
                                            "DELETE", "throttled", "retries", "egress"}};
    std::vector<CompareView::Table> tables;
    for (const Standing& standing : standings) {
        const std::optional<BucketTraffic> traffic = bucketTrafficIn(standing.run(), standing.pooled);
        if (!traffic || !standing.run().counts()) {
            continue;
        }
        requests.rows.push_back({nameOf(standing), figureOf(standing, fmt::format("{}.p50", firstByteSeries)),
                                 figureOf(standing, fmt::format("{}.p99", firstByteSeries)),
                                 std::to_string(traffic->gets), std::to_string(traffic->puts),
                                 std::to_string(traffic->deletes), std::to_string(traffic->throttled),
                                 std::to_string(traffic->retries), format(traffic->egress)});
        if (const std::vector<EndpointShare> shares = endpointsOf(standing.run(), standing.pooled); shares.size() > 1) {
            tables.push_back(endpointsTable(standing, shares));
        }
    }
    if (!requests.rows.empty()) {
        tables.insert(tables.begin(), finished(std::move(requests)));
    }
    return tables;
}

} // namespace fg
