#include "app/window/pages/report_page.h"

#include "app/report/formats.h"
#include "app/window/overview/file_job.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"
#include "app/window/parts/file_dialogs.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/text.h"
#include "app/window/plan/tab_order.h"
#include "app/window/report/preview.h"
#include "app/window/report/report_inputs.h"
#include "app/window/report/section_list.h"
#include "app/window/work/documents.h"
#include "app/window/work/term_book.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <QCheckBox>

namespace fg {
namespace {

constexpr const char* setting = "Setting the report…";

/// The evaluation's own name could hold a rival's or a host's.
std::string stemFor(const std::filesystem::path& evaluation, const Audience& audience)
{
    if (audience.vendor) {
        return "Report for " + replaceAll(*audience.vendor, "/", "-");
    }
    return audience.hideHosts ? "Report" : evaluation.stem().string();
}

QString notExported(const std::filesystem::path& file)
{
    return "Nothing was exported to " + pathText(file) +
           ": the report was replaced before it was ready. Export it again.";
}

} // namespace

ReportPage::ReportPage(Documents& documents, TermBook& book)
    : documents_(&documents),
      book_(&book),
      copy_(new Picker("Copy", 260, "filter")),
      hideHosts_(new QCheckBox("Hide host names")),
      place_(new Line("small", Tone::Muted)),
      job_(new FileJob),
      inputs_(new ReportInputs(book)),
      preview_(new Preview),
      desk_(makeDesk()),
      noRuns_(makeNoRunsPage("Its report appears here.", this))
{
    setAccessibleName("Report page");
    addWidget(makeEmptyPage("No report yet", "Open an evaluation to write its report.", "Open an evaluation…", this,
                            &ReportPage::evaluationWanted));
    addWidget(noRuns_);
    addWidget(desk_);
    setFocusProxy(preview_);
    pause_.setSingleShot(true);
    pause_.setInterval(100);

    connect(documents_, &Documents::replaced, this, &ReportPage::forget);
    connect(documents_, &Documents::changed, this, &ReportPage::follow);
    connect(book_, &TermBook::changed, this, &ReportPage::follow);
    connect(book_, &TermBook::idle, this, &ReportPage::exportWhenReady, Qt::QueuedConnection);
    connect(copy_, &Picker::activated, this, &ReportPage::changeAudience);
    connect(hideHosts_, &QCheckBox::clicked, this, &ReportPage::changeAudience);
    connect(&pause_, &QTimer::timeout, this, &ReportPage::typeset);
    connect(&typesetter_, &Typesetter::finished, this, &ReportPage::adopt);
    connect(&typesetter_, &Typesetter::failed, this, &ReportPage::fail);
    connect(&inputs_->sections(), &SectionList::pageWanted, preview_, &Preview::turnTo);
    connect(preview_, &Preview::moved, this, &ReportPage::showPlace);
    connect(job_, &FileJob::started, this, &ReportPage::showPlace);
    connect(job_, &FileJob::ended, this, &ReportPage::showPlace);
    forget();
    follow();
}

QHBoxLayout* ReportPage::makeBar()
{
    setRole(*hideHosts_, "check");
    copy_->setToolTip("In a vendor's copy the rivals are anonymous, and their prices and your decision are left out.");
    QHBoxLayout* bar = makeRow(10);
    bar->addWidget(copy_);
    bar->addWidget(hideHosts_);
    bar->addWidget(place_, 1);
    place_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (const auto& [sign, name, steps] : {std::tuple("−", "Zoom out", -1), {"+", "Zoom in", 1}}) {
        QPushButton* button = makeButton("smallButton", sign);
        button->setAccessibleName(name);
        connect(button, &QPushButton::clicked, this, [this, by = steps] { preview_->zoom(by); });
        bar->addWidget(button);
    }
    bar->addSpacing(10);
    for (const ReportFormat& format : reportFormats()) {
        const QString name = qtText(format.name) + "…";
        exports_.push_back(exports_.empty() ? makeButton("primary", "Export " + name) : makeButton("button", name));
        exports_.back()->setAccessibleName("Export " + name);
        connect(exports_.back(), &QPushButton::clicked, this, [this, &format] { askWhereToExport(format); });
        bar->addWidget(exports_.back());
    }
    return bar;
}

QWidget* ReportPage::makeDesk()
{
    inputs_->setFixedWidth(340);
    QHBoxLayout* halves = makeRow(14);
    halves->addWidget(inputs_);
    halves->addWidget(preview_, 1);
    auto* desk = new QWidget;
    QVBoxLayout* column = makeColumn(12, desk);
    column->setContentsMargins(24, 14, 20, 12);
    column->addLayout(makeBar());
    column->addLayout(halves, 1);
    column->addWidget(job_);
    return desk;
}

bool ReportPage::isExporting() const
{
    return destination_ || job_->busy();
}

bool ReportPage::busy() const
{
    return stale_ || isExporting() || book_->busy() || typesetter_.busy() || preview_->busy();
}

Audience ReportPage::audience() const
{
    const QVariant vendor = copy_->currentData();
    return {vendor.isValid() ? std::optional(vendor.toString().toStdString()) : std::nullopt, hideHosts_->isChecked()};
}

void ReportPage::forget()
{
    copy_->setItems({}, {});
    hideHosts_->setChecked(false);
    changeAudience();
}

void ReportPage::changeAudience()
{
    // Neither the screen nor a file may hold a report that was meant for someone else.
    proof_.reset();
    dropExport();
    job_->dismiss();
    preview_->clear(setting);
    follow();
}

void ReportPage::dropExport()
{
    // A name that was chosen for one copy must never be given to another.
    ++copyNumber_;
    if (const std::optional<std::filesystem::path> file = std::exchange(destination_, std::nullopt)) {
        emit failed(notExported(*file));
    }
}

void ReportPage::follow()
{
    const std::vector<CandidateEntry>& candidates = documents_->contents().candidates;
    std::vector<PickerItem> copies{{"Your own copy", {}}};
    for (const CandidateEntry& candidate : candidates) {
        copies.push_back({"Copy for " + qtText(candidate.name), qtText(candidate.name)});
    }
    const QVariant wanted = copy_->currentData();
    copy_->setItems(copies, wanted);
    if (copy_->currentData() != wanted) {
        changeAudience();
        return;
    }
    if (documents_->evaluation().empty()) {
        setCurrentIndex(0);
    } else {
        setCurrentWidget(candidates.empty() ? noRuns_ : desk_);
    }
    typesetter_.cancel();
    stale_ = !candidates.empty();
    if (isVisible() || destination_) {
        pause_.start();
    }
    showPlace();
}

void ReportPage::showEvent(QShowEvent* /*event*/)
{
    typeset();
}

bool ReportPage::focusNextPrevChild(bool next)
{
    orderTabsByLayout(*currentWidget());
    return QStackedWidget::focusNextPrevChild(next);
}

void ReportPage::typeset()
{
    if (std::exchange(stale_, false)) {
        typesetter_.start(documents_->evaluation(), {.audience = audience()});
    }
}

void ReportPage::adopt(const std::shared_ptr<const Proof>& proof, const Pages& pages)
{
    proof_ = proof;
    inputs_->sections().setPages(pages);
    preview_->setPages(pages);
    exportWhenReady();
}

void ReportPage::fail(const QString& message)
{
    proof_.reset();
    dropExport();
    preview_->clear(capitalised(message));
}

void ReportPage::showPlace()
{
    const bool behind = stale_ || typesetter_.busy();
    const QString state = destination_ ? "Exporting once it is set  ·  " : "Updating  ·  ";
    place_->setText(proof_ ? (behind ? state : "") + preview_->accessibleDescription() : "");
    for (QPushButton* button : exports_) {
        button->setEnabled(proof_ && !job_->busy());
    }
}

void ReportPage::askWhereToExport(const ReportFormat& format)
{
    book_->commitAll();
    const std::filesystem::path& evaluation = documents_->evaluation();
    const std::string name = stemFor(evaluation, audience()) + std::string(format.ending);
    chooseReportDestination(*this, qtText(format.name), evaluation.parent_path() / name,
                            [this, asked = copyNumber_](const std::filesystem::path& file) {
                                if (asked != copyNumber_) {
                                    emit failed(notExported(file));
                                    return;
                                }
                                destination_ = file;
                                exportWhenReady();
                            });
}

void ReportPage::exportWhenReady()
{
    if (!destination_ || !proof_ || stale_ || book_->busy() || typesetter_.busy()) {
        showPlace();
        return;
    }
    std::string more = book_->isSettled() ? "" : " It lacks what is not saved, which is named above.";
    if (audience().vendor) {
        more += " Read it before you send it: the names of your requirements and workloads are in it.";
    }
    job_->start("Exporting…", "Cancelled. Nothing was written.",
                [proof = proof_, file = *destination_, more](const std::stop_token& stop, const FileJob::Progress&) {
                    saveReports(proof->document, proof->pictures, std::span(&file, 1), stop);
                    return "Wrote " + file.string() + " (" + format(Bytes{file_size(file)}) + ")." + more;
                });
    destination_.reset();
}

} // namespace fg
