#include "core/settings/setting.h"

#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace fg {
namespace {

std::int64_t parseCountOf(const Setting& setting, std::string_view text)
{
    if (std::ranges::count(text, ',') > 1 && text.find(",000") == std::string_view::npos) {
        throw BadInput(fmt::format("{} is not one number. For a sweep, write a list like [1, 8, 64].", quote(text)));
    }
    if (!text.empty() && std::isalpha(static_cast<unsigned char>(text.back())) != 0) {
        throw BadInput(fmt::format("{} is not a whole number. Write digits alone: {}{}.", quote(text), setting.range(),
                                   setting.byDefault.empty() ? "; or leave the key out" : ""));
    }
    return parseCount(text);
}

std::int64_t parseUnchecked(const Setting& setting, std::string_view text)
{
    switch (setting.type) {
    case SettingType::Count:
        return parseCountOf(setting, text);
    case SettingType::Size:
        return static_cast<std::int64_t>(parseBytes(text).count);
    case SettingType::Time:
        return parseDuration(text).count();
    case SettingType::Decimal:
        return parseThousandths(text);
    case SettingType::Choice:
        break;
    }
    const auto choice = std::ranges::find(setting.choices, lowerCase(trim(text)));
    if (choice == setting.choices.end()) {
        throw BadInput(fmt::format("{} is not a choice. Use one of: {}.", quote(text), setting.range()));
    }
    return choice - setting.choices.begin();
}

} // namespace

std::optional<std::string> Setting::inNotation(std::string_view text) const
{
    try {
        return notation.canonical != nullptr ? notation.canonical(text) : std::nullopt;
    } catch (const BadInput& error) {
        throw SettingError(name, fmt::format("{}: {}", name, error.what()));
    }
}

std::int64_t Setting::parse(std::string_view text) const
{
    try {
        const std::int64_t value = parseUnchecked(*this, text);
        if (type != SettingType::Choice &&
            (value < parseUnchecked(*this, least) || value > parseUnchecked(*this, most))) {
            throw BadInput(fmt::format("{} is out of range. Use {}{}.", quote(text), range(),
                                       byDefault.empty() ? ", or leave the key out" : ""));
        }
        return value;
    } catch (const BadInput& error) {
        throw SettingError(name, fmt::format("{}: {}", name, error.what()));
    }
}

std::string Setting::spell(std::int64_t value) const
{
    switch (type) {
    case SettingType::Count:
        return std::to_string(value);
    case SettingType::Size:
        return fg::spell(Bytes{static_cast<std::uint64_t>(value)});
    case SettingType::Time:
        return fg::spell(Duration(value));
    case SettingType::Decimal:
        return spellThousandths(value);
    case SettingType::Choice:
        break;
    }
    return std::string(choices.at(static_cast<std::size_t>(value)));
}

std::int64_t Setting::defaultValue() const
{
    return byDefault.empty() ? 0 : parse(byDefault);
}

std::string Setting::range() const
{
    const std::string plain = type == SettingType::Choice
                                  ? join(std::vector<std::string>(choices.begin(), choices.end()), ", ")
                                  : fmt::format("{} to {}", least, most);
    return notation.example.empty() ? plain : fmt::format("{}, or {}", plain, notation.example);
}

} // namespace fg
