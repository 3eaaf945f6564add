#include "app/window/transfer/transfer_desk.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "app/window/transfer/export_dialog.h"
#include "app/window/transfer/import_dialog.h"
#include "app/window/transfer/plan_adder.h"
#include "app/window/work/documents.h"
#include "app/window/work/recent_files.h"
#include "app/window/work/runner.h"
#include "core/measure/text.h"
#include "core/transfer/import_kind.h"

namespace fg {
namespace {

/// Milliseconds. Anything quicker would only make the page jump.
constexpr int patience = 300;

struct SortedFiles {
    TransferDesk::Files documents;
    TransferDesk::Files results;
    TransferDesk::Files workloads;
};

/// Such a file is opened even if it is damaged, since that tells best what is wrong with it.
bool isNamedAsDocument(const std::filesystem::path& file)
{
    const std::string ending = lowerCase(file.extension().string());
    return ending == ".toml" || ending == ".feedgauge";
}

TransferDesk::Files& pileFor(const std::filesystem::path& file, SortedFiles& piles)
{
    switch (isNamedAsDocument(file) ? DroppedKind::Plan : kindOfDropped(file)) {
    case DroppedKind::Evaluation:
    case DroppedKind::Plan:
        return piles.documents;
    case DroppedKind::FioJob:
    case DroppedKind::DlioWorkload:
    case DroppedKind::IoTrace:
        return piles.workloads;
    case DroppedKind::Results:
    case DroppedKind::ProfilerTrace:
    case DroppedKind::Unknown:
        break;
    }
    return piles.results;
}

} // namespace

TransferDesk::TransferDesk(Documents& documents, const Runner& runner)
    : documents_(&documents), runner_(&runner), sorter_(new FileJob), adder_(new PlanAdder(*this, documents))
{
    QVBoxLayout* column = makeColumn(0, this);
    column->setContentsMargins(24, 10, 20, 0);
    column->addWidget(sorter_);
    hide();
    connect(sorter_, &FileJob::ended, this, &QWidget::hide);
    connect(adder_, &PlanAdder::added, this, &TransferDesk::workloadWanted);
    connect(adder_, &PlanAdder::failed, this, &TransferDesk::failed);
}

void TransferDesk::take(const Files& files)
{
    if (files.size() == 1 && isNamedAsDocument(files.front())) {
        emit documentWanted(files.front());
        return;
    }
    if (sorter_->busy()) {
        emit failed("The files before these are still being looked at. Wait for that, or cancel it.");
        return;
    }
    const auto piles = std::make_shared<SortedFiles>();
    const auto leadOn = [this, piles] {
        if (sorter_->succeeded()) {
            lead(piles->documents, piles->results, piles->workloads);
        }
    };
    connect(sorter_, &FileJob::ended, this, leadOn, Qt::SingleShotConnection);
    sorter_->start("Looking at " + namesOf(files), {},
                   [files, piles](const std::stop_token& stop, const FileJob::Progress& progress) {
                       for (std::size_t index = 0; index < files.size(); ++index) {
                           pileFor(files[index], *piles).push_back(files[index]);
                           progress(static_cast<double>(index + 1) / static_cast<double>(files.size()));
                           if (stop.stop_requested()) {
                               throw Cancelled();
                           }
                       }
                       return std::string();
                   });
    QTimer::singleShot(patience, this, [this] { setVisible(sorter_->busy()); });
}

void TransferDesk::lead(const Files& documents, const Files& results, const Files& workloads)
{
    if (documents.size() == 1 && results.empty() && workloads.empty()) {
        emit documentWanted(documents.front());
    } else if (!documents.empty()) {
        emit failed(pathText(documents.front().filename()) +
                    " is a plan or an evaluation, which is opened by itself. Give it first, and then the rest. "
                    "Overview merges evaluations.");
    } else if (runner_->running()) {
        emit failed("A plan is running. Stop it on Run, or let it finish, before you add results or workloads.");
    } else if (!results.empty()) {
        importResults(results, workloads);
    } else {
        addWorkloads(workloads);
    }
}

void TransferDesk::importResults(const Files& results, const Files& workloadsAfter)
{
    auto* dialog = new ImportDialog(*window(), *documents_, results);
    connect(dialog, &ImportDialog::writingChanged, this, &TransferDesk::writingChanged);
    connect(dialog, &ImportDialog::runWanted, this, &TransferDesk::runWanted);
    connect(dialog, &ImportDialog::stallWanted, this, &TransferDesk::stallWanted);
    connect(dialog, &ImportDialog::claimsWanted, this, &TransferDesk::claimsWanted);
    connect(dialog, &ImportDialog::imported, this, [this](const std::filesystem::path& evaluation) {
        if (evaluation == documents_->evaluation()) {
            rememberFile(evaluation);
            documents_->refresh();
        } else {
            documents_->open(evaluation);
        }
    });
    connect(dialog, &QDialog::finished, this, [this, workloadsAfter] { addWorkloads(workloadsAfter); });
    dialog->open();
}

void TransferDesk::addWorkloads(const Files& workloads)
{
    if (!workloads.empty()) {
        auto* dialog = new ConvertDialog(*window(), *documents_, workloads);
        connect(dialog, &ConvertDialog::additionWanted, adder_, &PlanAdder::add);
        dialog->open();
    }
}

void TransferDesk::exportEvaluation()
{
    if (documents_->contents().candidates.empty()) {
        emit failed("There is nothing to export yet. Open an evaluation, run a plan, or import results.");
    } else {
        (new ExportDialog(*window(), documents_->evaluation()))->open();
    }
}

void TransferDesk::saveSources(RunId run)
{
    (new ExportDialog(*window(), documents_->evaluation(), "sources", run))->open();
}

} // namespace fg
