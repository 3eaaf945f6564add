#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace fg {

/// A plan's text and where it came from.
class PlanSource {
public:
    /// Undoes what editors and word processors do to a file: byte order marks, UTF-16, other line ends and
    /// non-breaking spaces. Lines keep their numbers. Throws BadInput for what is not text or is too large.
    PlanSource(std::string_view bytes, std::filesystem::path file);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    /// From 1. Empty past the end.
    [[nodiscard]] std::string_view line(std::size_t number) const;

    /// Throws BadInput with "FILE:LINE: " in front. Line 0 stands for the whole file.
    [[noreturn]] void fail(std::size_t line, std::string_view message) const;

private:
    [[nodiscard]] std::string fromUtf16(std::string_view bytes, bool bigEndian) const;
    [[nodiscard]] std::string toUtf8(std::string_view bytes) const;
    void checkCharacters() const;

    std::filesystem::path file_;
    std::string text_;
};

/// Reads a little more than `largestPlan` at most, so that a device or a dataset is refused quickly.
std::string readPlanFile(const std::filesystem::path& file);

} // namespace fg
