#include "core/plan/field_parts.h"

#include "core/measure/text.h"

#include <cctype>

namespace fg {
namespace {

std::string labelOf(std::string_view key)
{
    std::string label = replaceAll(replaceAll(replaceAll(key, "_", " "), ".", " "), "gpus", "GPUs");
    if (!label.empty()) {
        label[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(label[0])));
    }
    return label;
}

/// A setting's help is written for the reference page.
std::string withoutMarkdown(std::string_view help)
{
    std::string text = replaceAll(help, "`", "\"");
    for (std::size_t link = text.find("]("); link != std::string::npos; link = text.find("](")) {
        text.erase(link, text.find(')', link) + 1 - link);
        text.erase(text.rfind('[', link), 1);
    }
    return text;
}

} // namespace

Field textField(std::string_view key, std::string placeholder, std::string help, std::vector<std::string> choices)
{
    return {std::string(key), labelOf(key), std::move(help), std::move(placeholder), std::move(choices)};
}

Field labelled(std::string label, Field field)
{
    field.label = std::move(label);
    return field;
}

Field asList(Field field)
{
    field.isList = true;
    return field;
}

Field asMinor(Field field)
{
    field.isMinor = true;
    return field;
}

Field settingField(const Setting& setting)
{
    Field field = textField(setting.name, setting.byDefault.empty() ? "not set" : std::string(setting.byDefault),
                            withoutMarkdown(setting.help), {setting.choices.begin(), setting.choices.end()});
    field.setting = &setting;
    field.isMinor = setting.silentAtDefault;
    return field;
}

} // namespace fg
