#include "app/window/transfer/import_dialog.h"

#include "app/window/decide/blocks_view.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/file_dialogs.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/text.h"
#include "app/window/work/documents.h"
#include "core/measure/text.h"
#include "core/transfer/import_forecast.h"

#include <QDate>
#include <QDir>
#include <QGridLayout>
#include <QLineEdit>
#include <QStandardPaths>

namespace fg {
namespace {

/// None is chosen at first: one vendor's results must not go to another by a quick Enter.
std::vector<PickerItem> candidatesIn(const Documents& documents)
{
    QStringList names;
    for (const CandidateEntry& candidate : documents.contents().candidates) {
        names << qtText(candidate.name);
    }
    for (const Candidate& candidate : documents.plan() ? documents.plan()->plan.candidates : std::vector<Candidate>()) {
        names << qtText(candidate.name);
    }
    names.removeDuplicates();
    std::vector<PickerItem> items{{"A new candidate", QString()}};
    for (const QString& name : names) {
        items.push_back({name, name});
    }
    return items;
}

QString suggestedEvaluation()
{
    const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    const QString folder = QDir(documents).exists() ? documents : QDir::homePath();
    return shortPathText(pathOf(folder + "/results-" + QDate::currentDate().toString(Qt::ISODate) + ".feedgauge"));
}

} // namespace

ImportDialog::ImportDialog(QWidget& parent, const Documents& documents,
                           const std::vector<std::filesystem::path>& sources)
    : TransferDialog(parent, "Import results", namesOf(sources)),
      open_(documents.evaluation()),
      known_(new Picker("Known candidates", 260, "fieldPicker")),
      candidate_(makeTransferField("Candidate", "Whose storage was it? Like Vendor A")),
      workload_(makeTransferField("Workload", "Leave empty to keep the names above")),
      file_(makeTransferField("Evaluation"))
{
    makeForm(documents);
    const auto blocks = std::make_shared<doc::Blocks>();
    read(
        "Reading…",
        [preview = preview_, blocks, sources, evaluation = open_](const std::stop_token& stop,
                                                                  const FileJob::Progress& progress) {
            *preview = previewImport(sources, stop, progress);
            *blocks = blocksOf(*preview);
            std::ranges::move(forecastMatches(evaluation, *preview), std::back_inserter(*blocks));
            return std::string();
        },
        [this, blocks] { showPreview(std::move(*blocks)); });
}

void ImportDialog::makeForm(const Documents& documents)
{
    QPushButton* browse = makeButton("smallButton", "Browse…");
    auto* grid = new QGridLayout(&form());
    grid->setContentsMargins({});
    grid->setSpacing(8);
    grid->setColumnStretch(1, 1);
    const auto addRow = [grid](int row, QLineEdit* field, QWidget* beside) {
        QHBoxLayout* line = makeRow(8);
        line->addWidget(field, 1);
        if (beside != nullptr) {
            line->addWidget(beside);
        }
        grid->addWidget(new Line("strong", Tone::Plain, field->accessibleName()), row, 0);
        grid->addLayout(line, row, 1);
    };
    addRow(0, candidate_, known_);
    addRow(1, workload_, nullptr);
    addRow(2, file_, browse);

    known_->setItems(candidatesIn(documents), {});
    known_->setVisible(known_->count() > 1);
    file_->setText(open_.empty() ? suggestedEvaluation() : shortPathText(open_));
    file_->setEnabled(open_.empty());
    file_->setAccessibleDescription("A new evaluation, or one to add to");
    browse->setVisible(open_.empty());

    connect(known_, &QComboBox::activated, this, [this] { candidate_->setText(known_->currentData().toString()); });
    connect(candidate_, &QLineEdit::textEdited, this,
            [this](const QString& name) { known_->setCurrentIndex(std::max(known_->findData(name.trimmed()), 0)); });
    connect(browse, &QPushButton::clicked, this, [this] {
        chooseDestination(*this, evaluation(),
                          [this](const std::filesystem::path& file) { file_->setText(shortPathText(file)); });
    });
}

void ImportDialog::showPreview(doc::Blocks blocks)
{
    page().setBlocks(std::move(blocks));
    form().show();
    offer("Import", [this] { store(); });
    candidate_->setFocus();
}

ImportRequest ImportDialog::request() const
{
    return {.candidate = candidate_->text().trimmed().toStdString(),
            .workload = workload_->text().trimmed().toStdString()};
}

std::filesystem::path ImportDialog::evaluation() const
{
    std::filesystem::path file = open_.empty() ? fileIn(*file_) : open_;
    if (open_.empty() && !file.empty() && lowerCase(file.extension().string()) != ".feedgauge") {
        file += ".feedgauge";
    }
    return file;
}

void ImportDialog::store()
{
    if (request().candidate.empty() || evaluation().empty()) {
        const bool lacksName = request().candidate.empty();
        job().refuse(lacksName ? "Candidate is empty. Name the storage that these results are of."
                               : "Evaluation is empty. Name a file to keep the results in.");
        (lacksName ? candidate_ : file_)->setFocus();
        return;
    }
    const auto outcome = std::make_shared<ImportOutcome>();
    emit writingChanged(true);
    connect(&job(), &FileJob::ended, this, [this] { emit writingChanged(false); }, Qt::SingleShotConnection);
    perform(
        "Importing…", "Cancelled. Nothing was imported.",
        [preview = preview_, outcome, file = evaluation(), request = request()](const std::stop_token& stop,
                                                                                const FileJob::Progress& progress) {
            *outcome = importInto(file, *preview, request, stop, progress);
            return std::string();
        },
        [this, outcome] { showOutcome(*outcome); });
}

void ImportDialog::showOutcome(const ImportOutcome& outcome)
{
    const bool addsAny = !outcome.added.empty() || outcome.claimsAdded > 0;
    doc::Blocks blocks{doc::Text{.text = describe(outcome), .tone = addsAny ? doc::Tone::Good : doc::Tone::Doubt}};
    if (!outcome.notes.empty()) {
        blocks.emplace_back(doc::List{outcome.notes});
    }
    std::ranges::copy_if(page().blocks(), std::back_inserter(blocks),
                         [](const doc::Block& block) { return std::holds_alternative<doc::Table>(block); });
    page().setBlocks(std::move(blocks));
    page().scrollToBlock(0);
    page().setFocus();
    form().hide();
    markDone();
    // What belongs to no tool's results is a profiler's traces.
    if (preview_->batches.empty()) {
        offer("Show the stall", [this] {
            accept();
            emit stallWanted();
        });
    } else if (!outcome.added.empty()) {
        offer(outcome.added.size() == 1 ? "Show the run" : "Show the runs", [this, run = outcome.added.front()] {
            accept();
            emit runWanted(run);
        });
    } else if (outcome.claimsAdded > 0) {
        offer("Show the claims", [this] {
            accept();
            emit claimsWanted();
        });
    } else {
        offer({}, nullptr);
    }
    emit imported(evaluation());
}

} // namespace fg
