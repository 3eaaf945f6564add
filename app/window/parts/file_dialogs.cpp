#include "app/window/parts/file_dialogs.h"

#include "app/window/parts/text.h"

#include <QFileDialog>

namespace fg {
namespace {

constexpr const char* evaluations = "Evaluations (*.feedgauge)";

QFileDialog& makeDialog(QWidget& parent, const QString& title, const QString& filter, FileChosen chosen)
{
    auto* dialog =
        new QFileDialog(&parent, title + " – feedgauge", {}, filter + (filter.isEmpty() ? "" : ";;") + "All files (*)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    QObject::connect(dialog, &QFileDialog::fileSelected, &parent,
                     [chosen = std::move(chosen)](const QString& file) { chosen(pathOf(file)); });
    return *dialog;
}

void askToSave(QFileDialog& dialog, const QString& suffix, const std::filesystem::path& suggested)
{
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setFileMode(QFileDialog::AnyFile);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile(pathText(suggested));
    dialog.open();
}

} // namespace

void choosePlan(QWidget& parent, FileChosen chosen)
{
    makeDialog(parent, "Open a plan", "Plans (*.toml)", std::move(chosen)).open();
}

void chooseEvaluation(QWidget& parent, FileChosen chosen)
{
    makeDialog(parent, "Open an evaluation", evaluations, std::move(chosen)).open();
}

void choosePlanOrEvaluation(QWidget& parent, FileChosen chosen)
{
    makeDialog(parent, "Open", "Plans and evaluations (*.toml *.feedgauge)", std::move(chosen)).open();
}

void chooseSources(QWidget& parent, const QString& title, FilesChosen chosen)
{
    QFileDialog& dialog = makeDialog(parent, title, {}, [](const std::filesystem::path& /*file*/) {});
    dialog.setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(&dialog, &QFileDialog::filesSelected, &parent,
                     [chosen = std::move(chosen)](const QStringList& names) {
                         std::vector<std::filesystem::path> files;
                         std::ranges::transform(names, std::back_inserter(files), pathOf);
                         chosen(files);
                     });
    dialog.open();
}

void chooseResultsFolder(QWidget& parent, FileChosen chosen)
{
    QFileDialog& dialog = makeDialog(parent, "Import a folder of results", {}, std::move(chosen));
    dialog.setFileMode(QFileDialog::Directory);
    dialog.open();
}

void chooseImage(QWidget& parent, FileChosen chosen)
{
    makeDialog(parent, "Choose a picture", "Pictures (*.png *.jpg *.jpeg *.svg)", std::move(chosen)).open();
}

void choosePlanDestination(QWidget& parent, const std::filesystem::path& current, FileChosen chosen)
{
    askToSave(makeDialog(parent, "Save the plan", "Plans (*.toml)", std::move(chosen)), "toml", current);
}

void chooseReportDestination(QWidget& parent, const QString& format, const std::filesystem::path& suggested,
                             FileChosen chosen)
{
    const QString suffix = pathText(suggested.extension()).mid(1);
    askToSave(makeDialog(parent, "Export the report", format + " (*." + suffix + ")", std::move(chosen)), suffix,
              suggested);
}

void chooseExportDestination(QWidget& parent, const QString& format, const std::filesystem::path& suggested,
                             FileChosen chosen)
{
    const QString suffix = pathText(suggested.extension()).mid(1);
    QFileDialog& dialog =
        makeDialog(parent, "Export", suffix.isEmpty() ? "" : format + " (*." + suffix + ")", std::move(chosen));
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    dialog.setLabelText(QFileDialog::Accept, "Choose");
    askToSave(dialog, suffix, suggested);
}

void chooseDestination(QWidget& parent, const std::filesystem::path& current, FileChosen chosen)
{
    QFileDialog& dialog = makeDialog(parent, "Choose the evaluation", evaluations, std::move(chosen));
    // Runs are added to an existing evaluation; nothing is overwritten.
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    dialog.setLabelText(QFileDialog::Accept, "Choose");
    askToSave(dialog, "feedgauge", current);
}

} // namespace fg
