#include "core/exchange/importer.h"
#include "core/exchange/tools/claim_layout.h"
#include "core/exchange/tools/claim_record.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/lists.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace tools {
namespace {

/// All claims of an import go to one candidate.
void requireOneVendor(const SourceFile& file, const std::vector<ClaimRecord>& records)
{
    std::string vendor;
    for (const ClaimRecord& record : records) {
        for (const ClaimCell& cell : record) {
            if (cell.heading.key == "vendor" && !vendor.empty() && lowerCase(cell.text) != lowerCase(vendor)) {
                file.refuse(cell.line, fmt::format("this is a claim of {}, and those above are of {}. Import a sheet "
                                                   "for each, as its own candidate.",
                                                   quote(cell.text), quote(vendor)));
            }
            vendor = cell.heading.key == "vendor" ? cell.text : vendor;
        }
    }
}

/// A sheet's own sums are no test.
bool isSum(const ClaimRecord& record)
{
    return isAmong(lowerCase(record.front().text), "total,totals,sum,average,summe,gesamt");
}

void check(const SourceFile& file, std::size_t line, const SettingTexts& claim)
{
    Term term{.table = "claim", .values = claim};
    term.values.insert({{"candidate", "any"}, {"name", "any"}});
    try {
        checkValues(term);
    } catch (const BadTerm& problem) {
        file.refuse(line, joinedIfAny({problem.key, problem.what()}, ": "));
    }
}

/// A name is a claim's identity, so equal ones get the conditions in which they differ, or else a number.
void makeNamesUnique(std::vector<SettingTexts>& claims)
{
    std::map<std::string, std::vector<SettingTexts*>> byName;
    for (SettingTexts& claim : claims) {
        byName[lowerCase(claim.emplace("name", "Claim").first->second)].push_back(&claim);
    }
    for (const auto& [name, same] : byName) {
        for (const std::string key :
             {"block_size", "pattern", "read_percent", "queue_depth", "workers", "clients", "cache"}) {
            const auto valueOf = [&](const SettingTexts* claim) { return claim->contains(key) ? claim->at(key) : ""; };
            const bool differs = std::ranges::count(same, valueOf(same[0]), valueOf) != std::ssize(same);
            for (SettingTexts* claim : same) {
                if (differs && claim->contains(key)) {
                    claim->at("name") += fmt::format(", {} {}", replaceAll(key, "_", " "), claim->at(key));
                }
            }
        }
    }
    std::set<std::string> taken;
    for (SettingTexts& claim : claims) {
        const std::string name = printable(claim["name"], longestTermLine - 10);
        claim["name"] = name;
        for (std::size_t number = 2; !taken.insert(lowerCase(claim["name"])).second; ++number) {
            claim["name"] = fmt::format("{} ({})", name, number);
        }
    }
}

void readSheet(const SourceFile& file, ForeignResults& results)
{
    const std::vector<ClaimRecord> records = readClaimRecords(file);
    requireOneVendor(file, records);
    const ClaimNumbers numbers(records);
    bool hasAny = false;
    for (const ClaimRecord& record : records) {
        if (record.empty()) {
            continue;
        }
        const std::size_t line = record.front().line;
        const std::vector<SettingTexts> claims =
            isSum(record) ? std::vector<SettingTexts>() : claimsOf(file, record, numbers);
        if (claims.empty()) {
            results.notes.push_back(fmt::format("{}:{} is left out: it gives no test's IOPS, throughput or latency.",
                                                printable(file.path.string()), line));
        }
        for (const SettingTexts& claim : claims) {
            check(file, line, claim);
            hasAny = true;
            if (std::ranges::count(results.claims, claim) == 0) {
                results.claims.push_back(claim);
            }
        }
        if (results.claims.size() > mostTermsPerTable) {
            file.refuse(line,
                        fmt::format("an evaluation may have {} claims. Keep those that matter.", mostTermsPerTable));
        }
    }
    if (!hasAny) {
        file.refuse(0, "no row gives IOPS, throughput or latency. Put the figures under their headings.");
    }
}

bool looksLikeClaims(const SourceFile& file)
{
    return layoutOf(file).has_value();
}

ForeignResults readClaims(std::span<const SourceFile> files)
{
    ForeignResults results{.tool = "a sheet of claims"};
    for (const SourceFile& file : files) {
        readSheet(file, results);
    }
    makeNamesUnique(results.claims);
    return results;
}

} // namespace
} // namespace tools

Importer claimsImporter()
{
    return {"claims", tools::looksLikeClaims, tools::readClaims};
}

} // namespace fg
