#include "core/plan/inventory/slurm.h"

#include <fmt/core.h>

#include <set>
#include <utility>

namespace fg::inventory {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostIncluded = 64;

SlurmRecord recordOf(const std::vector<std::string>& words)
{
    SlurmRecord record{.kind = pairOf(words[0]).key, .name = pairOf(words[0]).value};
    for (const std::string& word : words) {
        Pair pair = pairOf(word);
        // It may be the rest of a list of hosts, which would be lost without a word.
        if (pair.key.empty() && isOneOf(record.kind, {"nodename", "switchname", "blockname"})) {
            throw BadInput(fmt::format("{} is no Key=value. Remove the space before it, or the word.", quote(word)));
        }
        record.values[pair.key == "feature" ? "features" : pair.key] = std::move(pair.value);
    }
    return record;
}

class RecordReader {
public:
    RecordReader(Roster& roster, const std::function<void(const SlurmRecord&)>& read) : roster_(&roster), read_(&read)
    {
    }

    void read(const Text& text)
    {
        std::error_code unknown;
        seen_.insert(fs::weakly_canonical(text.file(), unknown));
        std::string whole;
        for (const Line& line : text.lines()) {
            whole += trim(line.text.substr(0, line.text.find('#')));
            if (whole.ends_with('\\')) {
                whole.pop_back();
                if (&line != &text.lines().back()) {
                    whole += whole.ends_with(',') ? "" : " ";
                    continue;
                }
            }
            const std::vector<std::string> words = wordsOf(std::exchange(whole, {}));
            text.at(line.number, [&] {
                if (words.size() == 2 && lowerCase(words[0]) == "include") {
                    include(replaceAll(words[1], "%c", cluster_), text.file().parent_path());
                } else if (!words.empty()) {
                    const SlurmRecord record = recordOf(words);
                    cluster_ = record.kind == "clustername" ? record.name : cluster_;
                    (*read_)(record);
                }
            });
        }
    }

private:
    /// Files copied from a cluster lie side by side, whatever their paths were there.
    void include(const fs::path& named, const fs::path& folder)
    {
        std::error_code unknown;
        const bool isBeside = named.is_absolute() && is_regular_file(folder / named.filename(), unknown);
        const fs::path file = folder / (isBeside ? named.filename() : named);
        if (!is_regular_file(file, unknown)) {
            roster_->noteGap(fmt::format("The included file {} is not here, so any nodes in it are missing. Copy it "
                                         "beside the inventory, or put # before its Include if it has none.",
                                         quote(named.string())));
            return;
        }
        if (seen_.contains(fs::weakly_canonical(file, unknown))) {
            return;
        }
        if (seen_.size() > mostIncluded) {
            throw BadInput(fmt::format("more than {} files are included. Join some of them.", mostIncluded));
        }
        read(Text(readInventoryFile(file), file));
    }

    Roster* roster_;
    const std::function<void(const SlurmRecord&)>* read_;
    std::set<fs::path> seen_;
    std::string cluster_;
};

} // namespace

std::string SlurmRecord::operator[](const std::string& key) const
{
    const auto found = values.find(key);
    return found == values.end() ? "" : found->second;
}

bool hasSlurmRecord(const Text& text, std::initializer_list<std::string_view> kinds)
{
    return text.anyLine([&](std::string_view line) { return isOneOf(pairOf(line).key, kinds); });
}

void eachSlurmRecord(const Text& text, Roster& roster, const std::function<void(const SlurmRecord&)>& read)
{
    RecordReader(roster, read).read(text);
}

} // namespace fg::inventory
