#include "core/settings/aws_profile.h"

#include "core/measure/decoding.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr auto npos = std::string_view::npos;

struct AwsLine {
    std::size_t number = 0;
    std::size_t indent = 0;
    std::string_view text;
    /// The profile that it lies in.
    std::string_view profile;
};

[[noreturn]] void refuse(const std::string& file, std::size_t line, std::string_view cause)
{
    throw BadInput(fmt::format("{}:{}: {}", file, line, cause));
}

std::string decoded(std::string_view bytes)
{
    const Charset charset = charsetOf(bytes);
    if (charset == Charset::Utf8) {
        return withPlainSpacing(asUtf8(std::string(bytes)));
    }
    std::string text;
    Utf8Converter(charset).convert(bytes, text);
    return withPlainSpacing(std::move(text));
}

std::string_view unquoted(std::string_view text)
{
    const bool isQuoted = text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
    return isQuoted ? text.substr(1, text.size() - 2) : text;
}

std::string_view withoutWord(std::string_view text, std::string_view word)
{
    const bool hasWord = text.find_first_of(" \t") == word.size() && lowerCase(text.substr(0, word.size())) == word;
    return hasWord ? trim(text.substr(word.size())) : text;
}

/// No value that we read has a space in it, so a mark after one starts a comment.
std::string_view withoutComment(std::string_view value)
{
    for (const char* mark : {" #", "\t#", " ;", "\t;"}) {
        value = value.substr(0, value.find(mark));
    }
    return trim(value);
}

/// Each heading is among them, with no text.
std::vector<AwsLine> linesOf(std::string_view text, const std::string& file)
{
    std::vector<AwsLine> lines;
    std::size_t number = 0;
    std::string_view profile;
    for (const std::string_view whole : split(text, '\n')) {
        const std::string_view line = trim(whole);
        ++number;
        if (line.starts_with('[')) {
            if (line.find(']') == npos) {
                refuse(file, number, "the name of a profile lacks its \"]\". Add it.");
            }
            profile = unquoted(withoutWord(trim(line.substr(1, line.find(']') - 1)), "profile"));
            lines.push_back({.number = number, .profile = profile});
        } else if (!line.empty() && line[0] != '#' && line[0] != ';') {
            lines.push_back({number, whole.find_first_not_of(" \t"), line, profile});
        }
    }
    return lines;
}

bool matters(std::string_view name)
{
    return name.starts_with("aws_") || name == "region" || name == "ca_bundle";
}

} // namespace

std::optional<AwsProfile> parseAwsProfile(std::string_view bytes, std::string_view profile, const std::string& file)
{
    const std::string text = decoded(bytes);
    std::vector<AwsLine> lines = linesOf(text, file);
    const bool isExact = std::ranges::find(lines, profile, &AwsLine::profile) != lines.end();
    std::erase_if(lines, [&](const AwsLine& line) {
        return isExact ? line.profile != profile : lowerCase(line.profile) != lowerCase(profile);
    });
    if (lines.empty()) {
        return std::nullopt;
    }
    AwsProfile found;
    // What is indented under a name without a value, as under "s3 =", is that group's.
    std::size_t groupIndent = npos;
    for (const AwsLine& line : lines) {
        if (groupIndent != npos && line.indent > groupIndent) {
            continue;
        }
        groupIndent = npos;
        if (line.text.empty()) {
            continue;
        }
        const std::size_t mark = line.text.find_first_of("=:");
        if (mark == npos) {
            refuse(file, line.number, "this line is not like \"name = value\". Put each setting on one line.");
        }
        const std::string name = lowerCase(withoutWord(trim(line.text.substr(0, mark)), "export"));
        const std::string_view value = unquoted(withoutComment(line.text.substr(mark + 1)));
        if (value.empty()) {
            groupIndent = line.indent;
        } else if (const auto [entry, isNew] = found.emplace(name, value); entry->second != value && matters(name)) {
            refuse(file, line.number, "the profile has this setting already, with another value. Keep one of them.");
        }
    }
    return found;
}

std::string awsProfileName(std::string_view chosen, const VariableSource& variable)
{
    for (const std::string& name : {std::string(chosen), variable("AWS_PROFILE"), variable("AWS_DEFAULT_PROFILE")}) {
        if (!trim(name).empty()) {
            return std::string(trim(name));
        }
    }
    return "default";
}

bool takesKeysFromVariables(std::string_view chosen, const VariableSource& variable)
{
    return chosen.empty() && !trim(variable("AWS_ACCESS_KEY_ID") + variable("AWS_SECRET_ACCESS_KEY")).empty();
}

} // namespace fg
