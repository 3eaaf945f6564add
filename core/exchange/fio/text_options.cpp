#include "core/exchange/fio/text_options.h"

#include "core/exchange/fio/text_fields.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <cmath>

namespace fg {
namespace {

std::string_view fieldOf(std::string_view line, std::string_view mark)
{
    return trim(textBefore(textAfter(line, mark).value_or(""), ","));
}

/// "4096B-4096B" as "4096"; none for a range, or for a size that fio has rounded.
std::optional<std::string> fixedSize(std::string_view range, double base)
{
    const std::optional<double> least = valueAfter(range, "", base);
    if (!least || least != valueAfter(range, "-", base) ||
        (has(textBefore(range, "-"), ".") && std::fmod(*least, 512) != 0)) {
        return std::nullopt;
    }
    return fmt::format("{:.0f}", *least);
}

/// From "(R) 4096B-4096B, (W) ...", or before 2.16 "4K-4K/4K-4K".
std::optional<std::string> blockSizeIn(std::string_view sizes, std::string_view rw)
{
    const bool isRecent = has(sizes, "(R)");
    const double base = isRecent ? 1000 : 1024;
    auto read = fixedSize(isRecent ? fieldOf(sizes, "(R)") : textBefore(sizes, "/"), base);
    const auto write = fixedSize(isRecent ? fieldOf(sizes, "(W)") : textBefore(fieldOf(sizes, "/"), "/"), base);
    if (rw.ends_with("read")) {
        return read;
    }
    return read == write || rw == "write" || rw == "randwrite" ? write : std::nullopt;
}

/// fio's own options, which are no part of a job.
bool isOfProgram(std::string_view name)
{
    return name.starts_with("output") || name.starts_with("eta") || name == "status-interval" || name == "readonly";
}

} // namespace

std::optional<std::vector<FioOption>> FioTextOptions::ofCommand(std::string_view line)
{
    std::vector<std::string_view> words = split(line, ' ');
    std::erase(words, "");
    auto word = std::ranges::find_if(words, [](std::string_view one) {
        return one == "fio" || one.ends_with("/fio") || one.ends_with("$fio") || one.ends_with("#fio") ||
               one.ends_with("fio.exe");
    });
    if (word == words.end() || word + 1 == words.end()) {
        return std::nullopt;
    }
    std::vector<FioOption> options;
    for (++word; word != words.end() && word->find_first_of("|>") > 1 && *word != "&"; ++word) {
        const std::string_view option = word->substr(std::min(word->find_first_not_of('-'), word->size()));
        if (option.size() == word->size() || option.find_first_of("$`") != std::string_view::npos) {
            return std::vector<FioOption>();
        }
        std::string value(textAfter(option, "=").value_or(""));
        std::erase_if(value, [](char character) { return character == '"' || character == '\''; });
        if (const std::string_view name = textBefore(option, "="); !isOfProgram(name)) {
            options.push_back({std::string(name == "readwrite" ? "rw" : name), value});
        }
    }
    return options;
}

void FioTextOptions::announce(const std::string& name, std::string_view rest)
{
    const std::string_view rw = fieldOf(rest, "rw=");
    std::vector<FioOption> options{{"rw", std::string(rw)},
                                   {"bs", blockSizeIn(textAfter(rest, "bs=").value_or(""), rw).value_or("")},
                                   {"ioengine", std::string(fieldOf(rest, "ioengine="))},
                                   {"iodepth", std::string(fieldOf(rest, "iodepth="))}};
    std::erase_if(options, [](const FioOption& option) { return option.value.empty(); });
    const double depth = valueAfter(rest, "iodepth=").value_or(HUGE_VAL);
    names_.insert(name);
    for (const std::string& key : {name, std::string()}) {
        Shared& shared =
            sections_.try_emplace({wholeNumberAt(rest).value_or(0), key}, Shared{options, depth}).first->second;
        std::erase_if(shared.options,
                      [&](const FioOption& option) { return std::ranges::count(options, option) == 0; });
        shared.depth = std::max(shared.depth, depth);
    }
}

void FioTextOptions::describe(FioJob& job, bool isAloneInGroup) const
{
    const auto found = sections_.find({job.group, isAloneInGroup || job.threads > 1U ? "" : job.name});
    if (found == sections_.end() || !knows(job.name)) {
        return;
    }
    job.options = found->second.options;
    job.depth = std::isfinite(found->second.depth) ? std::optional(found->second.depth) : std::nullopt;

    // The command counts only where it is plainly the one that gave this output.
    FioJob asked;
    asked.options = command;
    const auto agrees = [&](std::string_view name, std::string_view byDefault) {
        return replaceAll(asked.option(name).value_or(byDefault), "readwrite", "rw") == job.option(name);
    };
    if (names_.size() == 1 && std::ranges::count(command, "name", &FioOption::name) == 1 &&
        asked.option("name") == job.name && agrees("rw", "read") && agrees("iodepth", "1")) {
        job.options = command;
        job.hasAllOptions = true;
    }
}

} // namespace fg
