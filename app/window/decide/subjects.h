#pragma once

#include "core/decision/topics.h"

#include <filesystem>
#include <span>

namespace fg {

/// The terms of one table, or only some keys of its one term.
struct SubjectInput {
    std::string table;
    std::vector<std::string> only;
};

/// A tab of inputs.
struct SubjectSheet {
    const char* title;
    std::vector<SubjectInput> inputs;
    /// In place of the first table's.
    const char* help = nullptr;
};

/// One segment of Decide: what it shows, and what is entered beside that.
struct DecideSubject {
    struct Part {
        Topic (*topic)(const Grounds&);
        /// Where there are several.
        const char* heading = nullptr;
    };

    const char* name;
    std::vector<Part> parts;
    std::vector<SubjectSheet> sheets;
    /// For when nothing is entered.
    const char* question;
    const char* advice;
    const char* firstStep;
};

std::span<const DecideSubject> subjects();

/// Its parts as one. It reads the evaluation, so it is not for the window's thread. Throws BadInput or Error.
Topic readSubject(const DecideSubject& subject, const std::filesystem::path& evaluation);

} // namespace fg
