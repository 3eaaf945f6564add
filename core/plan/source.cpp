#include "core/plan/source.h"

#include "core/measure/descriptor.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/plan.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <memory>

namespace fg {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view saveAgain = "Save it as plain text in UTF-8.";

struct Replacement {
    std::string_view from;
    std::string_view to;
};

// The byte order mark is dropped wherever it is, since files that were joined have one in the middle.
constexpr auto replacements = std::to_array<Replacement>({
    {"\r\r\n", "\n"},
    {"\r\n", "\n"},
    {"\r", "\n"},
    {"\ufeff", ""},
    {"\u200b", ""},
    {"\u00a0", " "},
    {"\u202f", " "},
    {"\u2009", " "},
    {"\u3000", " "},
});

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
    // A plan starts with an ASCII character, so a zero beside it gives UTF-16 away even without the mark.
    const bool twoBytes = bytes.size() >= 2;
    if (bytes.starts_with("\xff\xfe"sv) || (twoBytes && bytes[0] != 0 && bytes[1] == 0)) {
        return Encoding::Utf16Le;
    }
    if (bytes.starts_with("\xfe\xff"sv) || (twoBytes && bytes[0] == 0 && bytes[1] != 0)) {
        return Encoding::Utf16Be;
    }
    return Encoding::Utf8;
}

std::string plainText(std::string utf8)
{
    for (const auto& [from, to] : replacements) {
        utf8 = replaceAll(utf8, from, to);
    }
    if (utf8.ends_with('\x1a')) { // Windows' `copy a+b` ends its output with Ctrl-Z.
        utf8.pop_back();
    }
    return utf8;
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
    void* const opened = iconv_open("UTF-8", bigEndian ? "UTF-16BE" : "UTF-16LE");
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        fail(0, fmt::format("the file is in UTF-16, which this system cannot convert. {}", saveAgain));
    }
    const std::unique_ptr<void, int (*)(void*)> converter(opened, iconv_close);
    std::string from(bytes);
    std::string to(bytes.size() * 2, '\0');
    char* in = from.data();
    char* out = to.data();
    std::size_t inLeft = from.size();
    std::size_t outLeft = to.size();
    iconv(converter.get(), &in, &inLeft, &out, &outLeft);
    to.resize(to.size() - outLeft);
    if (inLeft != 0) {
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
