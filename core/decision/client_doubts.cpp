#include "core/decision/client_doubts.h"

#include "core/analysis/participants.h"
#include "core/decision/ladders.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/query/evidence_facts.h"
#include "core/query/fact_kinds.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

void addDoubt(doc::Blocks& blocks, const std::string& text)
{
    if (std::ranges::none_of(blocks, [&](const doc::Block& block) {
            const auto* said = std::get_if<doc::Text>(&block);
            return said != nullptr && said->text == text;
        })) {
        blocks.emplace_back(doc::Text{text, doc::Text::Style::Body, doc::Tone::Doubt});
    }
}

} // namespace

void addClientDoubts(doc::Blocks& blocks, const StoreReader& store, std::span<const Run* const> runs)
{
    std::vector<std::string> elsewhere;
    std::map<std::size_t, std::vector<std::string>> lacking;
    std::map<std::string, std::vector<std::string>> unlike;
    for (const Run* run : runs) {
        if (onOtherClients(*run, *runs.front())) {
            elsewhere.push_back(run->candidate);
        }
        std::vector<std::string> names =
            run == runs.front() ? std::vector<std::string>() : hardwareThatDiffers(store, *runs.front(), *run);
        if (!names.empty()) {
            std::ranges::transform(names, names.begin(), factPhrase);
            unlike[listed(names)].push_back(run->candidate);
        }
        if (const std::size_t missing = nodesMissingFrom(*run); missing > 0) {
            lacking[missing].push_back(run->candidate);
        }
    }
    if (!elsewhere.empty()) {
        addDoubt(blocks, fmt::format("{} ran on other clients than {}, so a difference may lie in the clients or their "
                                     "network.",
                                     listed(elsewhere), runs.front()->candidate));
    }
    for (const auto& [aspects, names] : unlike) {
        addDoubt(blocks, fmt::format("The clients of {} differed from those of {} in {}.", listed(names),
                                     runs.front()->candidate, aspects));
    }
    for (const auto& [missing, names] : lacking) {
        addDoubt(blocks, fmt::format("Runs on {} went on without {} that could not be reached.", listed(names),
                                     plural(missing, "node")));
    }
}

void addClientDoubts(doc::Blocks& blocks, const StoreReader& store, const MatchedSet& set)
{
    std::vector<const Run*> runs;
    for (const Entry& entry : set.entries) {
        if (entry.counts()) {
            runs.push_back(entry.runs.front());
        }
    }
    addClientDoubts(blocks, store, runs);
}

void addClientDoubts(doc::Blocks& blocks, const StoreReader& store, std::span<const Ladder> ladders)
{
    for (const std::span<const Ladder> own : byWorkload(ladders)) {
        std::vector<const Run*> runs;
        for (const Ladder& ladder : own) {
            if (!ladder.rungs.empty()) {
                runs.push_back(&ladder.rungs.back().standing->run());
            }
        }
        addClientDoubts(blocks, store, runs);
    }
}

} // namespace fg
