#include "agents/telemetry/probes/exposition.h"

#include "core/measure/text.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace fg {
namespace {

using Kind = MetricSample::Kind;

constexpr auto npos = std::string_view::npos;
constexpr std::size_t longestLine = 16384;
constexpr std::size_t longestName = 100;
constexpr std::size_t mostLabels = 64;
constexpr std::size_t mostFamilies = 1024;

bool isNameCharacter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == ':';
}

std::string_view takeFront(std::string_view& rest, std::size_t length)
{
    const std::string_view front = rest.substr(0, length);
    rest = trim(rest.substr(front.size()));
    return front;
}

std::string_view takeName(std::string_view& rest)
{
    return takeFront(rest, static_cast<std::size_t>(std::ranges::find_if_not(rest, isNameCharacter) - rest.begin()));
}

bool takeMark(std::string_view& rest, char mark)
{
    return rest.starts_with(mark) && !takeFront(rest, 1).empty();
}

std::optional<double> takeNumber(std::string_view& rest)
{
    const std::string word(takeFront(rest, rest.find_first_of(" \t")));
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    return !word.empty() && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

bool takeQuoted(std::string_view& rest, std::string& value)
{
    for (std::size_t at = 1; rest.starts_with('"') && at < rest.size(); ++at) {
        if (rest[at] == '"') {
            takeFront(rest, at + 1);
            return true;
        }
        const bool isEscape = rest[at] == '\\' && rest.find_first_of("\\\"n", at + 1) == at + 1;
        at += isEscape ? 1 : 0;
        value += isEscape && rest[at] == 'n' ? '\n' : rest[at];
    }
    return false;
}

bool takeLabels(std::string_view& rest, MetricSample& sample)
{
    while (!takeMark(rest, '}')) {
        std::pair<std::string, std::string> label{takeName(rest), ""};
        if (label.first.empty() || !takeMark(rest, '=') || !takeQuoted(rest, label.second) ||
            !(takeMark(rest, ',') || rest.starts_with('}')) || sample.labels.size() == mostLabels) {
            return false;
        }
        if (!label.second.empty()) {
            const auto after = std::ranges::find_if(sample.labels, [&](auto& own) { return own.first > label.first; });
            sample.labels.insert(after, std::move(label));
        }
    }
    return true;
}

/// All that follows the name. An exemplar, from its "#" on, is passed over.
bool readRest(std::string_view rest, double secondsPerUnit, MetricSample& sample)
{
    if (rest.size() > longestLine || (takeMark(rest, '{') && !takeLabels(rest, sample))) {
        return false;
    }
    rest = trim(rest.substr(0, rest.find('#')));
    const std::optional<double> value = takeNumber(rest);
    sample.value = value.value_or(0);
    if (!rest.empty()) {
        sample.at = takeNumber(rest).value_or(NAN) * secondsPerUnit;
    }
    return value && rest.empty() && std::isfinite(sample.at.value_or(0));
}

/// The types that a page has declared, of the families that matter.
class Families {
public:
    explicit Families(std::span<const std::string> wanted) : wanted_(wanted) {}

    void declare(std::string_view comment)
    {
        if (takeName(comment) == "TYPE") {
            const std::string_view name = takeName(comment);
            const auto mayBeOf = [&](std::string_view each) { return each.starts_with(name) || matches(each, name); };
            if (types_.size() < mostFamilies && std::ranges::any_of(wanted_, mayBeOf)) {
                types_.emplace_back(name, takeName(comment));
            }
        }
    }

    /// None for a sample that is not wanted.
    [[nodiscard]] std::optional<Kind> kindOf(std::string_view name) const
    {
        const std::size_t cut = std::min(name.rfind('_'), name.size());
        const std::string_view family = name.substr(0, cut);
        const std::string_view ending = name.substr(cut);
        const bool isNamed = isWanted(name);
        if (!isNamed && !isWanted(family)) {
            return std::nullopt;
        }
        const std::string_view own = typeOf(name);
        const std::string_view type = own.empty() ? typeOf(family) : "";
        const bool isSpread = type == "histogram" || type == "summary";
        if (isSpread && (ending == "_sum" || ending == "_count")) {
            return ending == "_sum" ? Kind::Sum : Kind::Count;
        }
        if (type == "counter" && ending == "_total") {
            return Kind::Total;
        }
        if (!isNamed || ((isSpread || type == "counter") && (ending == "_bucket" || ending == "_created"))) {
            return std::nullopt;
        }
        return own == "counter" || (own != "gauge" && ending == "_total") ? Kind::Total : Kind::Level;
    }

private:
    static bool matches(std::string_view pattern, std::string_view name)
    {
        return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
    }

    [[nodiscard]] bool isWanted(std::string_view name) const
    {
        return std::ranges::any_of(wanted_, [&](std::string_view each) { return matches(each, name); });
    }

    [[nodiscard]] std::string_view typeOf(std::string_view name) const
    {
        // A sample nearly always follows its own family's line.
        for (std::size_t place = types_.size(); place > 0; --place) {
            if (types_[place - 1].first == name) {
                return types_[place - 1].second;
            }
        }
        return {};
    }

    std::span<const std::string> wanted_;
    std::vector<std::pair<std::string_view, std::string_view>> types_;
};

} // namespace

std::string_view MetricSample::label(std::string_view key) const
{
    const auto found = std::ranges::find_if(labels, [&](const auto& each) { return each.first == key; });
    return found == labels.end() ? std::string_view() : found->second;
}

Exposition parseExposition(std::string_view text, std::span<const std::string> wanted, std::size_t most)
{
    text = trim(text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0));
    // Only OpenMetrics ends so, and its times are in seconds.
    const double secondsPerUnit = text.ends_with("# EOF") ? 1 : 1e-3;
    Exposition page;
    Families families(wanted);
    while (!text.empty() && !page.isCut) {
        std::string_view line = trim(takeFront(text, text.find('\n')));
        if (takeMark(line, '#')) {
            families.declare(line);
            continue;
        }
        const bool isWhole = line.find_first_of(" \t{") != npos;
        const std::string_view name = takeName(line);
        const std::optional<Kind> kind = families.kindOf(name);
        if (!kind) {
            continue;
        }
        MetricSample sample{.name = std::string(name.substr(0, longestName)), .kind = *kind};
        if (!isWhole || name.empty() || name.size() > longestName || !readRest(line, secondsPerUnit, sample)) {
            ++page.malformed;
        } else if (page.samples.size() == most) {
            page.isCut = true;
        } else {
            page.samples.push_back(std::move(sample));
        }
    }
    return page;
}

} // namespace fg
