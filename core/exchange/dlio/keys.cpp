#include "core/exchange/dlio/keys.h"

#include "core/exchange/fio/job_values.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

namespace fg {
namespace {

/// DLIO has under 150. Aliases can make a small file stand for any number.
constexpr std::size_t mostValues = 2000;

std::size_t lineOf(const YAML::Mark& mark)
{
    return mark.is_null() ? 0 : static_cast<std::size_t>(mark.line) + 1;
}

/// A title, and the lines that a terminal or a web page leaves around what was copied, become blank.
std::string withoutSurroundings(std::string_view text)
{
    std::string result;
    bool hasBegun = false;
    for (const std::string_view line : split(text, '\n')) {
        const std::string_view word = line.substr(0, line.find_first_of(" :"));
        const bool isPrompt = word == "$" || word == "PS" || word.find('@') != std::string_view::npos;
        hasBegun = hasBegun || (!isPrompt && !line.starts_with('#') && line.find(':') != std::string_view::npos);
        result.append(hasBegun && !isPrompt && !line.starts_with("```") ? line : "").append("\n");
    }
    return result;
}

/// A merged map's keys belong to its parent, and a run's own copy has everything below "workload".
std::string keyBelow(const std::string& parent, const YAML::Node& key)
{
    const std::string name = key.IsScalar() ? lowerCase(key.Scalar().substr(0, 64)) : "?";
    if (name == "<<" || (parent.empty() && name == "workload")) {
        return parent;
    }
    if (parent.empty()) {
        return name == "data_reader" ? "reader" : name;
    }
    return parent + "." + name;
}

class Flattener {
public:
    explicit Flattener(const SourceFile& source) : source_(&source) {}

    void add(const std::string& key, const YAML::Node& node, int depth)
    {
        spend(node, depth);
        if (node.IsMap()) {
            for (const auto& entry : node) {
                add(keyBelow(key, entry.first), entry.second, depth + 1);
            }
        } else if (node.IsSequence()) {
            std::vector<std::string> items;
            for (const YAML::Node& item : node) {
                spend(item, depth);
                items.push_back(item.IsScalar() ? item.Scalar().substr(0, 64) : "...");
            }
            values.emplace_back(key, "[" + join(items, ",") + "]");
        } else if (node.IsScalar() && !key.empty()) {
            values.emplace_back(key, node.Scalar().substr(0, 256));
        }
    }

    std::vector<std::pair<std::string, std::string>> values;

private:
    void spend(const YAML::Node& node, int depth)
    {
        if (++steps_ > mostValues || depth > deepestNesting) {
            source_->refuse(lineOf(node.Mark()),
                            fmt::format("it has over {} values or {} levels, which no DLIO workload has. Name a "
                                        "workload's own file.",
                                        mostValues, deepestNesting));
        }
    }

    const SourceFile* source_;
    std::size_t steps_ = 0;
};

/// Places and keys to services are never copied into a plan.
std::string spelt(const std::string& key, const std::string& value)
{
    const bool hidden = key.starts_with("storage.") || key.ends_with("folder") || key.ends_with("classname");
    return printable(hidden ? key : key + "=" + value, 120);
}

} // namespace

DlioKeys::DlioKeys(const SourceFile& source)
{
    Flattener flattener(source);
    try {
        flattener.add("", YAML::Load(withoutSurroundings(replaceAll(source.text, "\t", "  "))), 0);
    } catch (const YAML::Exception& error) {
        source.refuse(lineOf(error.mark), fmt::format("this is not valid YAML: {}. If the file was cut off, get the "
                                                      "whole of it; otherwise check the line's indentation.",
                                                      printable(error.msg, 200)));
    }
    for (auto& [key, value] : flattener.values) {
        std::erase_if(entries_, [&name = key](const Entry& entry) { return entry.key == name; });
        entries_.push_back({.key = std::move(key), .value = std::move(value)});
    }
}

DlioKeys::Entry* DlioKeys::find(std::string_view key)
{
    const auto entry = std::ranges::find(entries_, key, &Entry::key);
    return entry == entries_.end() ? nullptr : &*entry;
}

std::string_view DlioKeys::firstOf(Names names) const
{
    const auto* found = std::ranges::find_if(
        names, [&](std::string_view name) { return std::ranges::count(entries_, name, &Entry::key) > 0; });
    return found == names.end() ? std::string_view() : *found;
}

std::optional<std::string> DlioKeys::text(std::string_view key)
{
    Entry* entry = find(key);
    if (entry == nullptr) {
        return std::nullopt;
    }
    entry->carried = true;
    return entry->value;
}

std::optional<double> DlioKeys::number(std::string_view key)
{
    const std::optional<std::string> given = text(key);
    // DLIO writes -1 for what is not set.
    if (!given || *given == "-1") {
        return std::nullopt;
    }
    const std::optional<double> value = fioDecimal(replaceAll(*given, "_", ""));
    if (!value || *value > 1e15) {
        leave(key, "its value is not a number that can be used");
        return std::nullopt;
    }
    return value;
}

bool DlioKeys::flag(std::string_view key, bool byDefault)
{
    const std::string given = lowerCase(text(key).value_or(""));
    if (given == "true" || given == "yes" || given == "on" || given == "1") {
        return true;
    }
    if (given == "false" || given == "no" || given == "off" || given == "0") {
        return false;
    }
    leave(key, "its value is neither true nor false");
    return byDefault;
}

void DlioKeys::leave(std::string_view key, std::string reason, bool shapesLoad)
{
    if (Entry* entry = find(key)) {
        entry->left = LeftOption{spelt(entry->key, entry->value), std::move(reason), shapesLoad};
    }
}

void DlioKeys::leaveRest(std::string_view prefix, const std::string& reason, bool shapesLoad)
{
    for (Entry& entry : entries_) {
        if (entry.key.starts_with(prefix) && !entry.carried && !entry.left) {
            entry.left = LeftOption{spelt(entry.key, entry.value), reason, shapesLoad};
        }
    }
}

std::vector<LeftOption> DlioKeys::leftOut() const
{
    std::vector<LeftOption> all;
    for (const Entry& entry : entries_) {
        if (entry.left || !entry.carried) {
            all.push_back(entry.left.value_or(LeftOption{spelt(entry.key, entry.value), "no setting stands for it"}));
        }
    }
    return all;
}

} // namespace fg
