#include "core/query/disguise.h"

#include "core/measure/text.h"
#include "core/query/run_telemetry.h"
#include "core/query/telling.h"
#include "core/record/bucket_facts.h"
#include "core/record/path_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

/// Anything shorter, such as "A" or "/", is as likely to be part of the sentence.
constexpr std::size_t shortestTelling = 3;

bool isLetter(char byte)
{
    const auto code = static_cast<unsigned char>(byte);
    return code >= 0x80 || std::isalnum(code) != 0;
}

std::set<std::string> wordsOf(std::string_view name)
{
    std::string spaced = lowerCase(name);
    std::ranges::replace_if(spaced, std::not_fn(isLetter), ' ');
    std::set<std::string> words;
    for (const std::string_view word : split(spaced, ' ')) {
        if (word.size() >= shortestTelling) {
            words.emplace(word);
        }
    }
    return words;
}

/// Scripts without spaces have no borders between words, so only ASCII letters hold a word together.
bool splitsAWord(std::string_view text, std::size_t place)
{
    const auto joins = [&](std::size_t at) { return std::isalnum(static_cast<unsigned char>(text[at])) != 0; };
    return place > 0 && place < text.size() && joins(place - 1) && joins(place);
}

} // namespace

Disguise::Disguise(std::span<const std::string> candidates, std::span<const Run> runs)
{
    for (const Run& run : runs) {
        const auto hide = [&](const std::string& text) {
            if (text.size() >= shortestTelling && text != simulatedMountType) {
                places_.try_emplace(lowerCase(text), "(hidden)");
            }
        };
        hide(run.lead().path);
        std::ranges::for_each(namesOfBucket(run.lead().path), hide);
        for (const RunNode& node : run.nodes) {
            for (const char* name : {fact::path, fact::mountPoint, fact::mountSource, fact::mountType,
                                     fact::deviceSerial, fact::pathModels, fact::pathSerials}) {
                hide(node.fact(name));
            }
        }
    }
    std::multimap<std::string, std::string> owners;
    for (const std::string& name : candidates) {
        const std::string alias = fmt::format("Candidate {}", aliases_.size() + 1);
        aliases_[name] = alias;
        if (name.size() > 1) {
            words_[lowerCase(name)] = alias;
        }
        for (const std::string& word : wordsOf(name)) {
            owners.emplace(word, alias);
        }
    }
    for (const auto& [word, alias] : owners) {
        // Two products of one vendor share a word that tells, as "Array A" and "Array B" share one that does not.
        words_.try_emplace(word, owners.count(word) == 1 ? alias : "(hidden)");
    }
    words_.insert(places_.begin(), places_.end());
}

std::string Disguise::replaced(std::string_view text, const Replacements& replacements)
{
    const std::string lower = lowerCase(text);
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = std::string_view(lower).substr(at);
        const Replacements::value_type* longest = nullptr;
        if (!splitsAWord(text, at)) {
            // What `rest` starts with sorts between its first letter and itself, the longest last.
            for (auto each = replacements.lower_bound(rest.substr(0, 1)), end = replacements.upper_bound(rest);
                 each != end; ++each) {
                if (rest.starts_with(each->first) && !splitsAWord(text, at + each->first.size())) {
                    longest = &*each;
                }
            }
        }
        result += longest != nullptr ? std::string_view(longest->second) : text.substr(at, 1);
        at += longest != nullptr ? longest->first.size() : 1;
    }
    return result;
}

std::string Disguise::candidate(const std::string& name) const
{
    const auto alias = aliases_.find(name);
    return alias == aliases_.end() ? name : alias->second;
}

std::string Disguise::words(std::string_view text) const
{
    return replaced(text, words_);
}

std::string Disguise::places(std::string_view text) const
{
    return replaced(text, places_);
}

std::vector<Run> Disguise::runs(std::vector<Run> runs) const
{
    for (Run& run : runs) {
        run.candidate = candidate(run.candidate);
        run.error = words(run.error);
        for (RunNode& node : run.nodes) {
            if (!aliases_.empty()) {
                node.facts.erase(fact::bucketEndpoints);
            }
        }
        setSecrecy(run, aliases_.empty() ? Secrecy::None : Secrecy::Storage);
        if (run.exclusion) {
            run.exclusion = words(*run.exclusion);
        }
    }
    return runs;
}

} // namespace fg
