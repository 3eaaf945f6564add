#include "core/plan/shrink.h"

#include "core/settings/needless_setting.h"

#include <algorithm>

namespace fg {
namespace {

struct Amount {
    const Setting* setting;
    std::uint64_t whole;
    std::uint64_t now;
};

std::uint64_t leastOf(const Setting& setting)
{
    return static_cast<std::uint64_t>(setting.parse(setting.least));
}

std::uint64_t divided(const Setting& setting, std::uint64_t whole, std::uint64_t factor)
{
    const std::uint64_t least = leastOf(setting);
    // What is never less than a page, and was in whole pages, may have to be.
    const bool inPages = setting.type == SettingType::Size && least >= 4 * kib && whole % (4 * kib) == 0;
    const std::uint64_t unit = inPages ? 4 * kib : 1;
    return std::max(ceilDivide(whole / unit, factor) * unit, least);
}

/// A dataset has fewer samples as well as smaller ones. With its number of files kept, each would still take a page and
/// an inode.
void divideSamples(std::vector<Amount>& amounts, std::uint64_t factor)
{
    const auto nameOf = [](const Amount& amount) { return amount.setting->name; };
    const auto sample = std::ranges::find(amounts, "sample_size", nameOf);
    const auto dataset = std::ranges::find(amounts, "dataset_size", nameOf);
    if (sample != amounts.end() && dataset != amounts.end()) {
        const std::uint64_t samples = ceilDivide(dataset->whole / sample->whole, factor);
        dataset->now = std::max(samples * sample->now, leastOf(*dataset->setting));
    }
}

std::vector<Amount> amountsOf(const WorkloadKind& kind, const SettingTexts& whole, const Keys& kept)
{
    const auto numberOf = [&](const Setting& setting) {
        const auto given = whole.find(setting.name);
        if (given == whole.end()) {
            return static_cast<std::uint64_t>(setting.defaultValue());
        }
        return static_cast<std::uint64_t>(setting.inNotation(given->second) ? 0 : setting.parse(given->second));
    };
    const std::uint64_t factor = numberOf(*std::ranges::find(kind.settings, "shrink", &Setting::name));
    std::vector<Amount> amounts;
    for (const Setting& setting : kind.settings) {
        if (factor > 1 && setting.shrinks && !kept.contains(setting.name) && numberOf(setting) != 0) {
            amounts.push_back({&setting, numberOf(setting), divided(setting, numberOf(setting), factor)});
        }
    }
    divideSamples(amounts, factor);
    return amounts;
}

/// Doubles the amount that an error names, or else all of them. False once they are whole again.
bool grow(std::vector<Amount>& amounts, std::string_view key)
{
    const auto canGrow = [](const Amount& amount) { return amount.now < amount.whole; };
    const bool any = std::ranges::any_of(amounts, canGrow);
    const auto named = std::ranges::find_if(
        amounts, [&](const Amount& amount) { return amount.setting->name == key && canGrow(amount); });
    for (Amount& amount : named == amounts.end() ? std::span(amounts) : std::span(named, 1)) {
        amount.now = std::min(amount.now * 2, amount.whole);
    }
    return any;
}

SettingTexts textsWith(SettingTexts texts, std::span<const Amount> amounts)
{
    bool smaller = false;
    for (const Amount& amount : amounts) {
        texts[std::string(amount.setting->name)] = amount.setting->spell(static_cast<std::int64_t>(amount.now));
        smaller = smaller || amount.now < amount.whole;
    }
    if (!smaller) {
        texts.erase("shrink");
    }
    return texts;
}

} // namespace

WorkloadSettings shrunk(const WorkloadKind& kind, const SettingTexts& whole, const Keys& kept)
{
    std::vector<Amount> amounts = amountsOf(kind, whole, kept);
    while (true) {
        try {
            return {kind.name, textsWith(whole, amounts)};
        } catch (const NeedlessSetting& error) {
            if (std::erase_if(amounts, [&](const Amount& amount) { return amount.setting->name == error.key(); }) ==
                0) {
                throw;
            }
        } catch (const SettingError& error) {
            if (!grow(amounts, error.key())) {
                throw;
            }
        }
    }
}

} // namespace fg
