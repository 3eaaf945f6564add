#include "core/plan/inventory/ansible.h"
#include "core/plan/inventory/formats.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

namespace fg::inventory {
namespace {

constexpr int deepest = 64;

std::size_t lineOf(const YAML::Mark& mark)
{
    return mark.is_null() ? 0 : mark.line + 1;
}

/// yaml-cpp shares what an alias names, so loading is cheap. Walking is not, and may never end: every step is counted.
class YamlReader {
public:
    YamlReader(const Text& text, Roster& roster) : text_(&text), roster_(&roster) {}

    void readTop(const YAML::Node& top)
    {
        if (top.IsSequence()) {
            readHosts(top, std::nullopt, 0);
            return;
        }
        eachEntry(top, 0, [&](const std::string& name, const YAML::Node& value) {
            const std::string key = lowerCase(name);
            if (key == "plugin" && value.IsScalar()) {
                throw BadInput("this sets up an Ansible plugin, and feedgauge runs none. Save its hosts with "
                               "`ansible-inventory -i FILE --list --yaml`, and name that file.");
            }
            if (key == "_meta") {
                eachEntry(value, 0, [&](const std::string& part, const YAML::Node& hosts) {
                    if (part == "hostvars") {
                        readHosts(hosts, std::nullopt, 0);
                    }
                });
            } else {
                readGroup(name, value, 0);
            }
        });
        if (roster_->size() == 0 && !skipped_.empty()) {
            text_->fail(skippedLine_, skipped_);
        }
    }

private:
    using Visit = std::function<void(const std::string&, const YAML::Node&)>;

    /// A list counts as a map of its items to nothing, and so does a single name.
    void eachEntry(const YAML::Node& node, int depth, const Visit& visit)
    {
        const auto enter = [&](const YAML::Node& key, const YAML::Node& value) {
            text_->at(lineOf(key.Mark()), [&] {
                if (!key.IsScalar()) {
                    throw BadInput("a name is needed here. An Ansible inventory has groups, each with hosts: or "
                                   "children:, and names below those.");
                }
                roster_->spend(1 + (key.Scalar().size() / 64));
                visit(key.Scalar(), value);
            });
        };
        roster_->spend(1);
        if (depth > deepest) {
            throw BadInput(fmt::format(
                "groups or aliases are nested over {} deep, or contain themselves. Flatten them.", deepest));
        }
        if (node.IsScalar()) {
            enter(node, {});
            return;
        }
        if (node.IsMap()) {
            eachMerged(node, depth, visit);
        }
        for (const auto& entry : node) {
            if (node.IsSequence()) {
                enter(entry, {});
            } else if (!isMerge(entry.first)) {
                enter(entry.first, entry.second);
            }
        }
    }

    static bool isMerge(const YAML::Node& key) { return key.IsScalar() && key.Scalar() == "<<"; }

    /// What is visited later wins: the map's own keys over merged ones, and the first of several merged maps.
    void eachMerged(const YAML::Node& map, int depth, const Visit& visit)
    {
        roster_->spend(map.size() / 2);
        for (const auto& entry : map) {
            if (!isMerge(entry.first)) {
                continue;
            }
            if (!entry.second.IsSequence()) {
                eachEntry(entry.second, depth + 1, visit);
                continue;
            }
            for (std::size_t place = entry.second.size(); place > 0; --place) {
                eachEntry(entry.second[place - 1], depth + 1, visit);
            }
        }
    }

    void eachFact(const YAML::Node& variables, int depth, const std::function<void(Fact, const std::string&)>& tell)
    {
        if (!variables.IsMap()) {
            return;
        }
        eachEntry(variables, depth, [&](const std::string& name, const YAML::Node& value) {
            if (const auto fact = factOfVariable(*roster_, name); fact && value.IsScalar()) {
                tell(*fact, value.Scalar());
            }
        });
    }

    void readHosts(const YAML::Node& hosts, std::optional<Roster::Id> group, int depth)
    {
        eachEntry(hosts, depth, [&](const std::string& pattern, const YAML::Node& variables) {
            const std::vector<Roster::Id> ids = addAnsibleHosts(*roster_, pattern);
            if (group) {
                roster_->enrol(*group, ids);
            }
            eachFact(variables, depth, [&](Fact fact, const auto& value) { roster_->tellOfHosts(ids, fact, value); });
        });
    }

    Roster::Id readGroup(const std::string& name, const YAML::Node& body, int depth)
    {
        const Roster::Id group = roster_->group(name);
        if (body.IsSequence()) {
            readHosts(body, group, depth);
            return group;
        }
        eachEntry(body, depth, [&](const std::string& written, const YAML::Node& value) {
            const std::string key = lowerCase(written);
            if (key == "hosts") {
                readHosts(value, group, depth);
            } else if (key == "vars") {
                eachFact(value, depth, [&](Fact fact, const auto& text) { roster_->tellOfGroup(group, fact, text); });
            } else if (key == "children") {
                eachEntry(value, depth, [&](const std::string& child, const YAML::Node& inner) {
                    roster_->nest(group, readGroup(child, inner, depth + 1));
                });
            } else {
                skip(name, written, lineOf(body.Mark()));
            }
        });
        return group;
    }

    /// Ansible too warns and goes on.
    void skip(const std::string& group, const std::string& key, std::size_t line)
    {
        const std::string sentence = fmt::format("{} is skipped, as the group {} can have only hosts, children and "
                                                 "vars. If it is a host, put it under hosts.",
                                                 quote(key), quote(group));
        roster_->spend(10);
        roster_->note(sentence);
        if (skipped_.empty()) {
            skipped_ = sentence;
            skippedLine_ = line;
        }
    }

    const Text* text_;
    Roster* roster_;
    std::string skipped_;
    std::size_t skippedLine_ = 0;
};

/// yaml-cpp would read the first, and say nothing of the rest.
void refuseSecondDocument(const Text& text)
{
    bool begun = false;
    bool ended = false;
    for (const Line& line : text.lines()) {
        const bool inFirstColumn = line.text.data() == text.whole().data() || *(line.text.data() - 1) == '\n';
        if (inFirstColumn && (line.text.starts_with("---") || line.text == "...")) {
            ended = begun;
        } else if (ended) {
            text.fail(line.number, "a second YAML document starts here, and an inventory has one. Join them.");
        } else {
            begun = !line.text.starts_with('%');
        }
    }
}

} // namespace

bool looksLikeAnsibleYaml(const Text& text)
{
    const std::vector<std::string> first = wordsOf(text.lines().empty() ? "" : text.lines()[0].text);
    if (!first.empty() && (isOneOf(first[0], {"---", "-", "%YAML", "all:", "plugin:"}) || first[0].starts_with('{'))) {
        return true;
    }
    return text.anyLine([](std::string_view line) {
        const std::string lower = lowerCase(line);
        return lower.starts_with("hosts:") || lower.starts_with("children:");
    });
}

void readAnsibleYaml(const Text& text, Roster& roster)
{
    refuseSecondDocument(text);
    try {
        YamlReader(text, roster).readTop(YAML::Load(text.whole()));
    } catch (const YAML::Exception& error) {
        text.fail(lineOf(error.mark),
                  fmt::format("this is not sound YAML: {}. Check the indentation, which takes spaces only, and put # "
                              "before a title.",
                              error.msg));
    }
    finishAnsibleGroups(roster);
}

} // namespace fg::inventory
