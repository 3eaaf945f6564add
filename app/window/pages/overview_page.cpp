#include "app/window/pages/overview_page.h"

#include "app/window/overview/file_job.h"
#include "app/window/overview/standings_table.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/empty_page.h"
#include "app/window/parts/file_dialogs.h"
#include "app/window/parts/notes.h"
#include "app/window/parts/text.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/store/merge.h"
#include "core/store/slim.h"

#include <QFileDialog>

#include <algorithm>

namespace fg {
namespace {

/// Those that lack something come first.
std::vector<Note> notesOnShortfalls(const Overview& overview)
{
    std::vector<Note> notes;
    for (std::size_t candidate = 0; candidate < overview.candidates.size(); ++candidate) {
        const Shortfall& shortfall = overview.shortfalls.at(candidate);
        const bool whole = shortfall.lines.empty();
        QString name = qtText(overview.candidates[candidate]);
        // A name that runs from right to left would take the whole line with it.
        name = name.isRightToLeft() ? "\u200e" + name + "\u200e" : name;
        notes.push_back({whole ? Tone::Good : Tone::Warning,
                         (whole ? "✓ " : "⚠ ") + name + ": " + qtText(shortfall.summary),
                         qtText(join(shortfall.lines, "\n")).replace('\n', QChar::LineSeparator)});
    }
    std::ranges::stable_partition(notes, [](const Note& note) { return note.tone != Tone::Good; });
    return notes;
}

/// What is simulated is never called measured.
QString summaryOf(const Overview& overview)
{
    const bool simulated = std::ranges::any_of(
        overview.rows, [](const OverviewRow& row) { return std::ranges::any_of(row.cells, &OverviewCell::simulated); });
    return qtText(simulated ? replaceAll(overview.summary, "measured", "complete") : overview.summary);
}

} // namespace

OverviewPage::OverviewPage(Documents& documents, const Runner& runner)
    : documents_(&documents),
      runner_(&runner),
      title_(new Line("headline", Tone::Plain)),
      summary_(new Line("text", Tone::Muted)),
      merge_(makeButton("button", "Merge a colleague's evaluation…")),
      slim_(makeButton("button", "Save a slim copy…")),
      job_(new FileJob),
      table_(new StandingsTable),
      missing_(new Notes("Before a candidate's box goes back")),
      empty_(makeEmpty()),
      content_(makeContent())
{
    setAccessibleName("Overview page");
    addWidget(empty_);
    addWidget(content_);

    connect(table_, &StandingsTable::rowOpened, this, &OverviewPage::comparisonWanted);
    connect(merge_, &QPushButton::clicked, this,
            [this] { chooseEvaluation(*this, std::bind_front(&OverviewPage::merge, this)); });
    connect(slim_, &QPushButton::clicked, this, &OverviewPage::chooseSlimCopy);
    for (const auto change : {&FileJob::started, &FileJob::ended}) {
        connect(job_, change, this, [this] {
            enableActions();
            emit busyChanged(job_->busy());
        });
    }
    connect(job_, &FileJob::ended, documents_, &Documents::refresh);
    connect(runner_, &Runner::started, this, &OverviewPage::enableActions);
    connect(runner_, &Runner::ended, this, &OverviewPage::enableActions);
    connect(documents_, &Documents::changed, this, &OverviewPage::follow);
    connect(documents_, &Documents::replaced, this, [this] {
        reader_.cancel();
        job_->dismiss();
        showOverview({});
    });
    connect(&reader_, &Background::failed, this, [this](const QString& message) {
        showOverview({});
        emit failed(message);
    });
}

QWidget* OverviewPage::makeEmpty()
{
    auto* empty = new EmptyPage("Nothing is planned or measured yet",
                                "This page sets every candidate against every workload, and says what is missing.");
    connect(empty->addButton("New evaluation…"), &QPushButton::clicked, this, &OverviewPage::newEvaluationWanted);
    connect(empty->addButton("Open an evaluation…"), &QPushButton::clicked, this, &OverviewPage::evaluationWanted);
    return empty;
}

QWidget* OverviewPage::makeContent()
{
    QVBoxLayout* names = makeColumn(2);
    names->addWidget(title_);
    names->addWidget(summary_);
    QHBoxLayout* top = makeRow(10);
    top->addLayout(names, 1);
    top->addWidget(merge_);
    top->addWidget(slim_);
    missing_->setMinimumHeight(130);

    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(12, content);
    column->setContentsMargins(24, 16, 20, 16);
    column->addLayout(top);
    column->addWidget(job_);
    // The table takes what it needs first, and no more.
    column->addWidget(table_, 100);
    column->addWidget(new Line("heading", Tone::Plain, missing_->accessibleName()));
    column->addWidget(missing_, 1);
    return content;
}

void OverviewPage::showEvent(QShowEvent* /*event*/)
{
    if (stale_) {
        read();
    }
}

void OverviewPage::follow()
{
    const std::optional<OpenPlan>& open = documents_->plan();
    stale_ = !documents_->contents().candidates.empty() || (open && !open->left.queue.empty());
    setCurrentWidget(stale_ ? content_ : empty_);
    setFocusProxy(stale_ ? table_ : nullptr);
    title_->setText(documents_->title());
    enableActions();
    if (stale_ && isVisible()) {
        read();
    }
}

void OverviewPage::read()
{
    stale_ = false;
    if (table_->rowCount() == 0) {
        summary_->setText("Reading…");
    }
    const std::optional<OpenPlan>& open = documents_->plan();
    reader_.request(
        [file = documents_->evaluation(), planned = open ? open->left.queue : std::vector<QueuedRun>(),
         hadRuns = !documents_->contents().candidates.empty()] {
            std::error_code unknown;
            const bool isGone = hadRuns && !std::filesystem::exists(file, unknown);
            return isGone ? std::nullopt : std::optional(readOverview(file, planned));
        },
        [this](const std::optional<Overview>& overview) {
            if (overview) {
                showOverview(*overview);
            } else {
                summary_->setText("The evaluation's file has gone, so this is not up to date.");
                // It reports the loss, with what to do.
                documents_->refresh();
            }
        });
}

void OverviewPage::showOverview(const Overview& overview)
{
    summary_->setText(overview.rows.empty() ? "" : summaryOf(overview) + ". A cell opens its comparison.");
    table_->setOverview(overview);
    missing_->setNotes(notesOnShortfalls(overview));
}

void OverviewPage::enableActions()
{
    const bool free = !job_->busy() && !runner_->running() && !documents_->contents().candidates.empty();
    merge_->setEnabled(free);
    slim_->setEnabled(free);
}

void OverviewPage::merge(const std::filesystem::path& other)
{
    job_->start(
        "Merging " + pathText(other.filename()), "Cancelled. The evaluation is as it was.",
        [into = documents_->evaluation(), other](const std::stop_token& stop, const FileJob::Progress& progress) {
            return describe(mergeEvaluations(into, other, stop, progress));
        });
}

void OverviewPage::chooseSlimCopy()
{
    const std::filesystem::path& file = documents_->evaluation();
    auto* dialog = new QFileDialog(this, "Save a slim copy – feedgauge", {}, "Evaluations (*.feedgauge)");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    // A file that is there is never replaced, and the copy then says so.
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    dialog->setDefaultSuffix("feedgauge");
    dialog->selectFile(pathText(file.parent_path() / file.stem()) + "-slim.feedgauge");
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& copy) { saveSlimCopy(pathOf(copy)); });
    dialog->open();
}

void OverviewPage::saveSlimCopy(const std::filesystem::path& copy)
{
    job_->start(
        "Saving " + pathText(copy.filename()), "Cancelled. No copy was saved.",
        [file = documents_->evaluation(), copy](const std::stop_token& stop, const FileJob::Progress& progress) {
            writeSlimCopy(file, copy, stop, progress);
            return "Saved " + copy.string() + ": " + format(Bytes{std::filesystem::file_size(copy)}) + ", from " +
                   format(Bytes{std::filesystem::file_size(file)}) + ".";
        });
}

} // namespace fg
