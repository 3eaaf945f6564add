#pragma once

#include "core/measure/error.h"
#include "tests/lab/process.h"

#include <QStringList>

// A PDF as a reader that is not Qt's sees it.
namespace fg::test {

/// Poppler reports a malformed file on standard error and carries on, so that is a failure too.
inline QString outputOf(const std::vector<std::string>& command)
{
    const lab::Outcome outcome = lab::run(command);
    if (outcome.status != 0 || !outcome.errors.empty()) {
        throw Error(command.front() + " failed: " + outcome.errors);
    }
    return QString::fromStdString(outcome.output);
}

/// With columns side by side, as on paper.
inline QStringList pagesOf(const std::filesystem::path& pdf)
{
    QStringList pages = outputOf({"pdftotext", "-layout", pdf, "-"}).split('\f');
    pages.removeLast();
    return pages;
}

/// In the order in which it was written, so a cell's lines follow one another, and all on one line.
inline QString textOf(const std::filesystem::path& pdf)
{
    return outputOf({"pdftotext", "-raw", pdf, "-"}).simplified();
}

} // namespace fg::test
