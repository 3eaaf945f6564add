#include "core/plan/plan_file.h"

#include "core/measure/text.h"
#include "core/measure/whole_file.h"
#include "core/plan/source.h"

#include <fmt/core.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <memory>

namespace fg {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view byteOrderMark = "\ufeff";

/// Each with its line end.
std::vector<std::string_view> linesOf(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
        for (const std::string_view longer : {"\r\r\r\n", "\r\r\n", "\r\n"}) {
            if (text.substr(end - 1).starts_with(longer)) {
                end += longer.size() - 1;
                break;
            }
        }
        lines.push_back(text.substr(0, end));
        text.remove_prefix(end);
    }
    return lines;
}

std::string_view usualLineEnd(std::span<const std::string_view> lines)
{
    std::map<std::string_view, std::size_t> counts{{"\n", 0}};
    for (const std::string_view line : lines) {
        if (const std::size_t end = line.find_first_of("\r\n"); end != std::string_view::npos) {
            ++counts[line.substr(end)];
        }
    }
    return std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
}

std::string writtenLike(std::string_view text, std::string_view earlier)
{
    const std::vector<std::string_view> lines = linesOf(earlier);
    const std::string_view lineEnd = usualLineEnd(lines);
    std::multimap<std::string, std::string_view, std::less<>> unused;
    for (const std::string_view line : lines) {
        unused.emplace(plainText(std::string(line)), line);
    }
    std::string written;
    for (const std::string_view line : linesOf(text)) {
        if (const auto same = unused.lower_bound(line); same != unused.end() && same->first == line) {
            written += same->second;
            unused.erase(same);
        } else {
            written += replaceAll(line, "\n", lineEnd);
        }
    }
    // Where line ends are mixed, a CR and the LF of an empty line after it would become one.
    return plainText(written) == plainText(std::string(text)) ? written : replaceAll(text, "\n", lineEnd);
}

std::string toUtf16(std::string from, Encoding encoding)
{
    // The earlier bytes were converted the other way, so the system has this.
    const std::unique_ptr<void, int (*)(void*)> converter(
        iconv_open(encoding == Encoding::Utf16Be ? "UTF-16BE" : "UTF-16LE", "UTF-8"), iconv_close);
    std::string to(from.size() * 2, '\0');
    char* in = from.data();
    char* out = to.data();
    std::size_t inLeft = from.size();
    std::size_t outLeft = to.size();
    iconv(converter.get(), &in, &inLeft, &out, &outLeft);
    to.resize(to.size() - outLeft);
    return inLeft == 0 ? to : from;
}

[[noreturn]] void refuse(const fs::path& file, std::string_view cause, std::string_view advice)
{
    throw Error(
        fmt::format("cannot save the plan as {}: {}. Nothing is lost: {}.", printable(file.string()), cause, advice));
}

} // namespace

std::string encodedLike(std::string_view text, std::string_view earlier)
{
    const PlanSource source(earlier, {});
    const std::string_view was = source.asWritten();
    const std::string_view mark = was.starts_with(byteOrderMark) ? byteOrderMark : "";
    const std::string written = std::string(mark) + writtenLike(text, was.substr(mark.size()));
    const Encoding encoding = encodingOf(earlier);
    return encoding == Encoding::Utf8 ? written : toUtf16(written, encoding);
}

void writePlanFile(const fs::path& file, std::string_view bytes, const std::optional<std::string>& expected)
{
    constexpr std::string_view elsewhere = "save it somewhere else";
    const fs::path target = behindLinks(file);
    struct stat earlier{};
    const bool exists = ::stat(target.c_str(), &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        refuse(file, "that is not a file", "give it another name");
    }
    if (exists && expected && readPlanFile(target) != *expected) {
        refuse(file, expected->empty() ? "there is such a file already" : "something else has changed the file",
               expected->empty() ? "give it another name" : "save it under another name, or reload the file");
    }
    if (exists && ((earlier.st_mode & 0222) == 0 || ::access(target.c_str(), W_OK) != 0)) {
        refuse(file, "the file is read-only", elsewhere);
    }
    if (const int code = writeWholeFile(file, bytes); code != 0) {
        refuse(file, code == ENOENT ? "its folder does not exist" : systemMessage(code), elsewhere);
    }
}

} // namespace fg
