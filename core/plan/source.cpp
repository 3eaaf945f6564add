#include "core/plan/source.h"

#include "core/measure/decoding.h"
#include "core/measure/descriptor.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/plan.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr std::string_view saveAgain = "Save it as plain text in UTF-8.";

} // namespace

PlanError::PlanError(const std::filesystem::path& file, std::size_t line, std::string_view key, std::string_view cause)
    : BadInput(printable(fmt::format("{}{}: {}", file.string(), line == 0 ? "" : fmt::format(":{}", line), cause))),
      line_(line),
      key_(std::string(key)),
      cause_(printable(cause))
{
}

Encoding encodingOf(std::string_view bytes)
{
    switch (charsetOf(bytes)) {
    case Charset::Utf16Le:
        return Encoding::Utf16Le;
    case Charset::Utf16Be:
        return Encoding::Utf16Be;
    default:
        return Encoding::Utf8;
    }
}

std::string plainText(std::string utf8)
{
    return withPlainSpacing(std::move(utf8));
}

PlanSource::PlanSource(std::string_view bytes, std::filesystem::path file) : file_(std::move(file))
{
    if (bytes.starts_with("SQLite format 3")) {
        fail(0, "this is an evaluation or another database, not a plan. Name the plan's TOML file.");
    }
    if (bytes.size() > largestPlan.count) {
        fail(0, fmt::format("the file is larger than {}, the most for a plan. Check that it is the right file, or "
                            "name the nodes in ranges such as gpu[001-512].",
                            spell(largestPlan)));
    }
    const Encoding encoding = encodingOf(bytes);
    asWritten_ = encoding == Encoding::Utf8 ? std::string(bytes) : fromUtf16(bytes, encoding == Encoding::Utf16Be);
    text_ = plainText(asWritten_);
    checkCharacters();
}

std::string PlanSource::fromUtf16(std::string_view bytes, bool bigEndian) const
{
    std::string to;
    std::string_view rest;
    try {
        rest = Utf8Converter(bigEndian ? Charset::Utf16Be : Charset::Utf16Le).convert(bytes, to);
    } catch (const Error& error) {
        fail(0, fmt::format("{} {}", error.what(), saveAgain));
    }
    if (!rest.empty()) {
        fail(1 + std::ranges::count(to, '\n'), fmt::format("the file's UTF-16 is damaged here. {}", saveAgain));
    }
    return to;
}

void PlanSource::checkCharacters() const
{
    std::size_t number = 0;
    for (const std::string_view line : split(text_, '\n')) {
        ++number;
        if (line.find('\0') != std::string_view::npos) {
            fail(number, fmt::format("the file has zero bytes, so it is not text. {}", saveAgain));
        }
        if (!isUtf8(line)) {
            fail(number, fmt::format("{} has bytes that are not UTF-8. {}", quote(line), saveAgain));
        }
    }
}

std::string_view PlanSource::line(std::size_t number) const
{
    const std::vector<std::string_view> lines = split(text_, '\n');
    return number >= 1 && number <= lines.size() ? lines[number - 1] : "";
}

void PlanSource::fail(std::size_t line, std::string_view message, std::string_view key) const
{
    throw PlanError(file_, line, key, message);
}

std::string readPlanFile(const std::filesystem::path& file)
{
    const auto failure = [&](int code) {
        return BadInput(fmt::format("{}: cannot read the plan: {}. Name a TOML file that you may read.",
                                    printable(file.string()), systemMessage(code)));
    };
    const Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (!input) {
        throw failure(errno);
    }
    std::string bytes(largestPlan.count + 1, '\0');
    std::size_t filled = 0;
    while (filled < bytes.size()) {
        const ssize_t got = ::read(input.get(), &bytes[filled], bytes.size() - filled);
        if (got == 0) {
            break;
        }
        if (got < 0 && errno != EINTR) {
            throw failure(errno);
        }
        filled += std::max<ssize_t>(got, 0);
    }
    bytes.resize(filled);
    return bytes;
}

} // namespace fg
