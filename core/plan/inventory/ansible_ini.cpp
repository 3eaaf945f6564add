#include "core/plan/inventory/ansible.h"
#include "core/plan/inventory/formats.h"
#include "core/plan/inventory/titles.h"

#include <fmt/core.h>

#include <set>

namespace fg::inventory {
namespace {

/// "gpu:vars" for "[gpu:vars]". None for a host, though that may be an address in brackets.
std::optional<std::string_view> headingIn(std::string_view line)
{
    line = trim(line.substr(0, line.find_first_of("#;")));
    if (!line.starts_with('[') || line.find(']') != line.size() - 1 || std::ranges::count(line, ':') > 1) {
        return std::nullopt;
    }
    return trim(line.substr(1, line.size() - 2));
}

class IniReader {
public:
    explicit IniReader(Roster& roster) : roster_(&roster) {}

    void read(std::string_view line)
    {
        if (const auto heading = headingIn(line)) {
            enter(*heading);
            return;
        }
        std::vector<std::string> words = wordsOf(line);
        words.erase(std::ranges::find_if(words, [](const auto& word) { return word.starts_with(';'); }), words.end());
        if (words.empty()) {
            return;
        }
        if (part_ == "vars") {
            readVariable(pairOf(join(words, " ")));
        } else if (part_ == "children") {
            roster_->nest(*group_, *children_.insert(roster_->group(join(words, " "))).first);
        } else {
            readHosts(words);
        }
    }

    /// Ansible refuses such a file, which may be one of several in a folder.
    void noteUnknownChildren()
    {
        for (const Roster::Id child : children_) {
            if (!headed_.contains(child)) {
                roster_->note(fmt::format("The child group {} has no heading in this file, so it adds no hosts.",
                                          quote(roster_->groupName(child))));
            }
        }
    }

private:
    void enter(std::string_view heading)
    {
        const std::vector<std::string_view> parts = split(heading, ':');
        part_ = parts.size() > 1 ? lowerCase(trim(parts[1])) : "hosts";
        if (trim(parts[0]).empty() || heading.starts_with('[') || !isOneOf(part_, {"hosts", "children", "vars"})) {
            throw BadInput(fmt::format(
                "{} is no heading of an inventory. Write [NAME], [NAME:children] or [NAME:vars].", quote(heading)));
        }
        group_ = roster_->group(trim(parts[0]));
        headed_.insert(*group_);
    }

    void readVariable(const Pair& variable)
    {
        if (variable.key.empty()) {
            throw BadInput(fmt::format("{} is under a heading of variables. Write key=value, or move it to a group.",
                                       quote(variable.value)));
        }
        if (const auto fact = factOfVariable(*roster_, variable.key)) {
            roster_->tellOfGroup(*group_, *fact, variable.value);
        }
    }

    void readHosts(const std::vector<std::string>& words)
    {
        const std::vector<Roster::Id> hosts = addAnsibleHosts(*roster_, words[0]);
        roster_->enrol(group_ ? *group_ : roster_->group("ungrouped"), hosts);
        for (std::size_t place = 1; place < words.size(); ++place) {
            const Pair variable = pairOf(words[place]);
            // The words of a template, or of a value with escaped quotes, may follow a variable.
            if (variable.key.empty() && place == 1) {
                throw BadInput(fmt::format("{} follows the host {}, and is no key=value. Put each host on a line of "
                                           "its own, and # before a title.",
                                           quote(words[1]), quote(words[0])));
            }
            if (const auto fact = factOfVariable(*roster_, variable.key)) {
                roster_->tellOfHosts(hosts, *fact, variable.value);
            }
        }
    }

    Roster* roster_;
    std::optional<Roster::Id> group_;
    std::string part_;
    std::set<Roster::Id> headed_;
    std::set<Roster::Id> children_;
};

bool hasAnsibleSigns(std::string_view line)
{
    const std::vector<std::string> words = wordsOf(line);
    const auto isVariable = [](const std::string& word) {
        const std::string key = pairOf(word).key;
        return key.starts_with("ansible_") || isOneOf(key, {"rack", "role"});
    };
    if (words.empty()) {
        return false;
    }
    const std::size_t colon = words[0].find(':', words[0].find('['));
    const bool hasRange = colon < words[0].rfind(']') && words[0].find_first_of(",;") == std::string::npos;
    return (hasRange && words.size() == 1) || std::ranges::any_of(words, isVariable);
}

} // namespace

bool looksLikeAnsibleIni(const Text& text)
{
    return text.anyLine([](std::string_view line) { return headingIn(line) || hasAnsibleSigns(line); });
}

void readAnsibleIni(const Text& text, Roster& roster)
{
    const auto heading =
        std::ranges::find_if(text.lines(), [](const Line& line) { return headingIn(line.text).has_value(); });
    refuseTitles(text, {text.lines().begin(), heading}, roster);
    IniReader reader(roster);
    text.eachLine([&](std::string_view line) { reader.read(line); });
    reader.noteUnknownChildren();
    finishAnsibleGroups(roster);
}

} // namespace fg::inventory
