#pragma once

#include "core/measure/error.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace fg {

/// Says where a plan is wrong, so that an editor can point at the line and a form at the field.
class PlanError : public BadInput {
public:
    PlanError(const std::filesystem::path& file, std::size_t line, std::string_view key, std::string_view cause);

    /// From 1, or 0 for the whole file.
    [[nodiscard]] std::size_t line() const { return line_; }
    /// Empty if the line alone is at fault. A key that is missing has its table's line.
    [[nodiscard]] std::string key() const { return key_.what(); }
    /// The message without the file and the line.
    [[nodiscard]] std::string cause() const { return cause_.what(); }

private:
    std::size_t line_;
    // Strings that copy without throwing, as an exception's members must.
    std::runtime_error key_;
    std::runtime_error cause_;
};

enum class Encoding : std::uint8_t { Utf8, Utf16Le, Utf16Be };

Encoding encodingOf(std::string_view bytes);
/// With line feeds and plain spaces, and without byte order marks.
std::string plainText(std::string utf8);

/// A plan's text and where it came from.
class PlanSource {
public:
    /// Undoes what editors and word processors do to a file: byte order marks, UTF-16, other line ends and
    /// non-breaking spaces. Lines keep their numbers. Throws BadInput for what is not text or is too large.
    PlanSource(std::string_view bytes, std::filesystem::path file);

    [[nodiscard]] const std::string& text() const { return text_; }
    /// In UTF-8, with nothing else undone.
    [[nodiscard]] const std::string& asWritten() const { return asWritten_; }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    /// From 1. Empty past the end.
    [[nodiscard]] std::string_view line(std::size_t number) const;

    /// Throws PlanError with "FILE:LINE: " in front. Line 0 stands for the whole file.
    [[noreturn]] void fail(std::size_t line, std::string_view message, std::string_view key = {}) const;

private:
    [[nodiscard]] std::string fromUtf16(std::string_view bytes, bool bigEndian) const;
    void checkCharacters() const;

    std::filesystem::path file_;
    std::string asWritten_;
    std::string text_;
};

/// Reads a little more than `largestPlan` at most, so that a device or a dataset is refused quickly.
std::string readPlanFile(const std::filesystem::path& file);

} // namespace fg
