#include "core/terms/image.h"

#include "core/measure/base64.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace fg {
namespace {

struct Format {
    std::string_view label;
    std::string_view prefix;
    bool (*matches)(std::string_view bytes);
};

bool isSvg(std::string_view bytes)
{
    const std::string_view text = trim(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0, 8192));
    return text.starts_with('<') && text.find("<svg") != std::string_view::npos;
}

constexpr std::array formats{
    Format{"PNG", "data:image/png;base64,", [](std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n"); }},
    Format{"JPEG", "data:image/jpeg;base64,", [](std::string_view bytes) { return bytes.starts_with("\xff\xd8\xff"); }},
    Format{"SVG", "data:image/svg+xml;base64,", isSvg},
};

void requireSmall(std::size_t bytes)
{
    if (bytes > largestImage) {
        throw BadInput(fmt::format("the picture is larger than {}, which is the limit. Scale it down.",
                                   spell(Bytes{largestImage})));
    }
}

} // namespace

std::string imageValueOf(std::string_view bytes)
{
    requireSmall(bytes.size());
    const auto* format = std::ranges::find_if(formats, [&](const Format& each) { return each.matches(bytes); });
    if (format == formats.end()) {
        throw BadInput("it is no PNG, JPEG or SVG picture. Save it as one of those.");
    }
    return std::string(format->prefix).append(base64(bytes));
}

std::string readImageValue(const std::filesystem::path& file)
{
    std::error_code failure;
    std::ifstream in;
    if (std::filesystem::is_regular_file(file, failure)) {
        in.open(file, std::ios::binary);
    }
    if (!in.is_open()) {
        throw BadInput(fmt::format("cannot read {}: {}. Name a PNG, JPEG or SVG file.", printable(file.string()),
                                   failure ? failure.message() : "it is not a file that you may read"));
    }
    std::string bytes(largestImage + 1, '\0');
    in.read(bytes.data(), std::ssize(bytes));
    bytes.resize(static_cast<std::size_t>(in.gcount()));
    return imageValueOf(bytes);
}

std::string describeImage(std::string_view value)
{
    const auto* format =
        std::ranges::find_if(formats, [&](const Format& each) { return value.starts_with(each.prefix); });
    std::string_view data = format == formats.end() ? "" : value.substr(format->prefix.size());
    data = data.substr(0, data.find_last_not_of('=') + 1);
    const std::size_t bytes = data.size() * 3 / 4;
    requireSmall(bytes);
    if (data.empty() || data.find_first_not_of(base64Alphabet) != std::string_view::npos) {
        throw BadInput("it is no PNG, JPEG or SVG picture. Choose such a file.");
    }
    return fmt::format("{}, {}", format->label, fg::format(Bytes{bytes}));
}

} // namespace fg
