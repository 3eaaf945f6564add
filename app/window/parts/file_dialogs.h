#pragma once

#include <filesystem>
#include <functional>
#include <vector>

class QString;
class QWidget;

namespace fg {

/// Called when the user has chosen; not at all when they cancel.
using FileChosen = std::function<void(const std::filesystem::path&)>;
using FilesChosen = std::function<void(const std::vector<std::filesystem::path>&)>;

void choosePlan(QWidget& parent, FileChosen chosen);
void chooseEvaluation(QWidget& parent, FileChosen chosen);
void choosePlanOrEvaluation(QWidget& parent, FileChosen chosen);
/// Of any kinds, as other tools' files have no ending to go by.
void chooseSources(QWidget& parent, const QString& title, FilesChosen chosen);
void chooseResultsFolder(QWidget& parent, FileChosen chosen);
void chooseImage(QWidget& parent, FileChosen chosen);
/// Asks before it gives a file that exists.
void choosePlanDestination(QWidget& parent, const std::filesystem::path& current, FileChosen chosen);
/// A file of the format and with the ending of `suggested`. Asks before it gives one that exists.
void chooseReportDestination(QWidget& parent, const QString& format, const std::filesystem::path& suggested,
                             FileChosen chosen);
/// It does not ask about a file that exists, as an export replaces none and says so.
void chooseExportDestination(QWidget& parent, const QString& format, const std::filesystem::path& suggested,
                             FileChosen chosen);
/// A new evaluation, or one to add runs to.
void chooseDestination(QWidget& parent, const std::filesystem::path& current, FileChosen chosen);

} // namespace fg
