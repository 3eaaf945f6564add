#include "core/analysis/decision/procurement.h"

#include "core/analysis/decision/vendor_units.h"
#include "core/measure/text.h"
#include "core/record/device_facts.h"
#include "core/record/path_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace fg {
namespace {

struct Subject {
    std::string_view key;
    std::string_view label;
    /// Within a question.
    std::string_view phrase;
};

constexpr std::array paired{
    Subject{"order_code", "Order code", "order code"},   Subject{"server", "Server qualification", "server"},
    Subject{"protocol", "Protocol", "protocol"},         Subject{"firmware", "Firmware", "firmware"},
    Subject{"cables", "Cable pairing", "cable pairing"},
};

constexpr std::array roles{
    Subject{"gpu_interfaces", "GPU traffic", "GPU"},
    Subject{"storage_interfaces", "Storage traffic", "storage"},
    Subject{"external_interfaces", "External traffic", "external"},
    Subject{"management_interfaces", "Management", "management"},
};

/// Its runs of letters and of digits, so that "AX-400" is "ax 400", and "1.23" is not "12.3".
std::vector<std::string> wordsOf(std::string_view text, const Subject& subject)
{
    // "v4.1 over TCP" is "4.1/TCP", but "AX-400V" is another product than "AX-400".
    const bool isVersion = subject.key == "protocol" || subject.key == "firmware";
    const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
    std::vector<std::string> words(1);
    for (const char letter : isVersion ? replaceAll(lowerCase(text), "nfsv", "nfs") : lowerCase(text)) {
        if (std::string_view(" \t-_.,/()").find(letter) != std::string_view::npos) {
            words.emplace_back();
        } else if (words.back().empty() || isDigit(words.back().back()) == isDigit(letter)) {
            words.back() += letter;
        } else {
            words.emplace_back(1, letter);
        }
    }
    std::erase_if(
        words, [&](const std::string& word) { return word.empty() || (isVersion && (word == "over" || word == "v")); });
    return words;
}

std::string optionIn(std::string_view options, std::string_view prefix)
{
    for (const std::string_view option : split(options, ',')) {
        if (option.starts_with(prefix)) {
            return std::string(option.substr(prefix.size()));
        }
    }
    return "";
}

std::string foundBy(const std::string& candidate, std::span<const Run> runs, const auto& valueOn)
{
    std::set<std::string> found;
    for (const Run& run : runs) {
        if (run.candidate == candidate && run.counts()) {
            std::ranges::transform(run.nodes, std::inserter(found, found.end()), valueOn);
        }
    }
    found.erase("");
    return listText(std::vector(found.begin(), found.end()));
}

BriefPair pairOf(const Subject& subject, const Term& brief, const std::string& found)
{
    BriefPair pair{.key = subject.key,
                   .label = subject.label,
                   .tested = brief.text(fmt::format("tested_{}", subject.key)),
                   .quoted = brief.text(fmt::format("quoted_{}", subject.key))};
    if (pair.tested.empty() && !found.empty()) {
        pair.tested = found;
        pair.fromRuns = true;
    } else if (wordsOf(pair.tested, subject) != wordsOf(found, subject)) {
        pair.otherwiseFound = found;
    }
    if (!pair.tested.empty() && !pair.quoted.empty()) {
        pair.differs = wordsOf(pair.tested, subject) != wordsOf(pair.quoted, subject);
    }
    return pair;
}

/// One question on all the subjects for which `isOpen(index)` holds, if there are any.
void ask(std::vector<std::string>& questions, std::span<const Subject> subjects, const auto& isOpen,
         std::string_view before, std::string_view after)
{
    std::vector<std::string> open;
    for (std::size_t index = 0; index < subjects.size(); ++index) {
        if (isOpen(index)) {
            open.emplace_back(subjects[index].phrase);
        }
    }
    if (!open.empty()) {
        questions.push_back(fmt::format("{} {} {}", before, listText(open), after));
    }
}

std::vector<std::string> questionsIn(const Procurement& brief, const BriefAnswer& runs, const BriefAnswer& image)
{
    std::vector<std::string> questions;
    ask(
        questions, paired, [&](std::size_t at) { return brief.pairs[at].differs.value_or(false); },
        "Will the results hold with the other", "in the quote?");
    ask(
        questions, paired, [&](std::size_t at) { return brief.pairs[at].tested.empty(); }, "Which",
        "did the tested system have?");
    ask(
        questions, paired, [&](std::size_t at) { return brief.pairs[at].quoted.empty(); }, "Which",
        "does the quote commit to?");
    ask(
        questions, roles, [&](std::size_t at) { return brief.answers[at].text.empty(); }, "Which interfaces carry",
        "traffic?");
    const bool lacksImage = image.applies && image.text.empty();
    if (runs.text.empty()) {
        questions.emplace_back(lacksImage ? "What does the DPU run, and from which image?" : "What does the DPU run?");
    } else if (lacksImage) {
        questions.emplace_back("From which image does the DPU run?");
    }
    return questions;
}

} // namespace

std::string factFound(const std::string& candidate, std::span<const Run> runs, std::string_view name)
{
    return printable(foundBy(candidate, runs, [&](const RunNode& node) { return node.fact(name); }), 240);
}

std::string protocolOf(const RunNode& node)
{
    // What is bought is then the fabric's protocol, whatever file system the client has put on top.
    if (std::string way = node.fact(fact::pathTransport);
        way.starts_with("NVMe/") || way.starts_with("Lustre") || way == "iSCSI" || way == "FC") {
        return way;
    }
    if (!node.fact(fact::deviceName).empty()) {
        const std::string transport = node.fact(fact::deviceTransport);
        return transport.empty() ? "block device" : "block device over " + transport;
    }
    std::string type = node.fact(fact::mountType);
    if (type != "nfs" && type != "nfs4") {
        return type == simulatedMountType ? "simulated appliance" : type;
    }
    const std::string options = node.fact(fact::mountOptions);
    std::string protocol = "NFS";
    if (const std::string version = optionIn(options, "vers="); !version.empty()) {
        protocol += ' ' + version;
    }
    // "tcp6" and "rdma6" say only which addresses are used.
    const std::string transport = optionIn(options, "proto=");
    for (const char* known : {"TCP", "RDMA", "UDP"}) {
        if (transport.starts_with(lowerCase(known))) {
            protocol.append(" over ").append(known);
        }
    }
    return protocol;
}

Procurement procurementOf(const std::string& candidate, const Terms& terms, std::span<const Run> runs)
{
    const Term term = termIn(terms, "brief", candidate);
    Procurement brief{.candidate = candidate, .term = term.id, .note = term.text("note")};
    Facts found{{"protocol", foundBy(candidate, runs, protocolOf)},
                {"firmware", factFound(candidate, runs, fact::pathFirmware)}};
    for (const Subject& subject : paired) {
        brief.pairs.push_back(pairOf(subject, term, found[std::string(subject.key)]));
    }
    for (const Subject& role : roles) {
        brief.answers.push_back({role.key, role.label, term.text(role.key)});
    }
    const BriefAnswer dpu{"dpu_runs", "The DPU runs", term.text("dpu_runs")};
    const BriefAnswer image{"dpu_image", "DPU image", term.text("dpu_image"), lowerCase(trim(dpu.text)) != "none"};
    brief.questions = questionsIn(brief, dpu, image);
    brief.answers.insert(brief.answers.end(), {dpu, image});
    return brief;
}

} // namespace fg
