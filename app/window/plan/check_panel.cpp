#include "app/window/plan/check_panel.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/notes.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/plan/before_running.h"
#include "app/window/plan/inspect_dialog.h"
#include "core/conduct/bucket_orders.h"
#include "core/conduct/finding_cells.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/settings/bucket.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QTreeWidget>

#include <functional>
#include <set>

namespace fg {
namespace {

/// Of a line like "HOST: cause. Next step."
Note noteOf(Tone tone, const std::string& line)
{
    const QString text = qtText(line);
    const QString mark = tone == Tone::Bad ? "✕ " : "! ";
    return {tone, mark + text.section(": ", 0, 0), text.section(": ", 1)};
}

QTreeWidget* makeTable()
{
    auto* table = new QTreeWidget;
    setRole(*table, "table");
    setRole(*table->verticalScrollBar(), "bar");
    setRole(*table->horizontalScrollBar(), "bar");
    table->setAccessibleName("Findings");
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setHeaderLabels({"Check", "Node", "Candidate", "Free", "To write", "Mounted"});
    table->header()->setMaximumSectionSize(220);
    return table;
}

QuestionText questionOnCleaning(const Plan& plan)
{
    std::vector<std::string> names;
    std::ranges::transform(plan.candidates, std::back_inserter(names), &Candidate::name);
    return {.heading = qtText("Clean " + plural(plan.nodes.size(), "node") + "?"),
            .body = qtText("This removes the agents, and every dataset that feedgauge wrote for these nodes on: " +
                           join(names, ", ") +
                           ".\n\nYour own files and the evaluation stay. A later run writes its datasets again, "
                           "which can take long.\n\nYou can also only stop the agents that have lost their feedgauge. "
                           "What they have not handed over is then lost."),
            .accept = "Remove them",
            .decline = "Keep them",
            .other = "Only stop agents"};
}

QStringList linesOf(const Ending& ending, const std::vector<std::string>& problems)
{
    QStringList lines = ending.error.split('\n', Qt::SkipEmptyParts);
    for (const std::string& problem : problems) {
        lines << qtText(problem);
    }
    return lines;
}

/// Work that makes no runs.
Runner::Work allowing(const std::vector<std::string>& commands, const std::function<void(const Conduct&)>& work)
{
    return [commands, work](Conduct conduct) {
        conduct.allowedCommands = commands;
        work(conduct);
        return PlanOutcome{};
    };
}

} // namespace

CheckPanel::CheckPanel(Documents& documents)
    : documents_(&documents),
      runner_(*this),
      verdict_(new Line("name", Tone::Plain)),
      detail_(new Paragraph("text", Tone::Muted)),
      outdated_(new Paragraph("text", Tone::Warning)),
      stop_(makeButton("link", "")),
      inspect_(makeButton("link", "Inspect the node…")),
      remedies_(new Notes("Remedies")),
      table_(makeTable())
{
    setAccessibleName("Check results");
    QHBoxLayout* top = makeRow(10);
    top->addWidget(verdict_, 1);
    top->addWidget(stop_);
    top->addWidget(inspect_);
    QVBoxLayout* column = makeColumn(8, this);
    column->addLayout(top);
    column->addWidget(detail_);
    column->addWidget(outdated_);
    column->addWidget(remedies_, 20);
    column->addWidget(table_, 30);
    column->addStretch();

    connect(stop_, &QPushButton::clicked, this, &CheckPanel::stop);
    connect(inspect_, &QPushButton::clicked, this, &CheckPanel::inspect);
    connect(&runner_, &Runner::statusChanged, this,
            [this](const Status& status) { detail_->setText(qtText(status.activity)); });
    connect(&runner_, &Runner::ended, this, &CheckPanel::showEnding);
    connect(documents_, &Documents::draftReplaced, this, &CheckPanel::startOver);
    connect(documents_, &Documents::draftChanged, this, &CheckPanel::showWhetherCurrent);
    startOver();
}

void CheckPanel::start()
{
    if (!runner_.running()) {
        documents_->judgeDraft(
            [this] { withCommandsAllowed(*this, *documents_, std::bind_front(&CheckPanel::begin, this)); });
    }
}

void CheckPanel::begin(const Plan& plan, const std::vector<std::string>& allowedCommands)
{
    startOver();
    checkedText_ = plan.text;
    checked_ = plan;
    allowed_ = allowedCommands;
    findings_ = std::make_shared<std::vector<Finding>>();
    showBusy("Checking…", "Stop checking");
    runner_.start(allowing(allowedCommands, [plan, findings = findings_](const Conduct& conduct) {
        *findings = checkPlan(plan, conduct);
    }));
}

void CheckPanel::clean()
{
    if (!runner_.running()) {
        documents_->judgeDraft(
            [this] { withCommandsAllowed(*this, *documents_, std::bind_front(&CheckPanel::askToClean, this)); });
    }
}

void CheckPanel::askToClean(const Plan& plan, const std::vector<std::string>& allowedCommands)
{
    auto* question = new Question(this, questionOnCleaning(plan));
    connect(question, &QDialog::finished, this, [this, plan, allowedCommands](int answer) {
        if (answer == QDialog::Accepted) {
            beginCleaning(plan, allowedCommands);
        } else if (answer == Question::otherAnswer) {
            beginStopping(plan, allowedCommands);
        }
    });
    question->open();
}

void CheckPanel::beginCleaning(const Plan& plan, const std::vector<std::string>& allowedCommands)
{
    startOver();
    cleaned_ = std::make_shared<CleanOutcome>();
    showBusy("Cleaning…", "Stop cleaning");
    runner_.start(allowing(
        allowedCommands, [plan, cleaned = cleaned_](const Conduct& conduct) { *cleaned = cleanPlan(plan, conduct); }));
}

void CheckPanel::beginStopping(const Plan& plan, const std::vector<std::string>& allowedCommands)
{
    startOver();
    stopped_ = std::make_shared<StopOutcome>();
    showBusy("Looking for agents…", "Stop looking");
    runner_.start(allowing(allowedCommands, [plan, stopped = stopped_](const Conduct& conduct) {
        *stopped = stopAgents(plan, std::nullopt, conduct);
    }));
}

void CheckPanel::showBusy(const QString& verdict, const QString& stopping)
{
    verdict_->setText(verdict);
    detail_->setText("Connecting");
    stop_->setText(stopping);
    stop_->show();
}

void CheckPanel::showEnding(const Ending& ending)
{
    stop_->hide();
    if (cleaned_) {
        showCleaned(ending);
    } else if (stopped_ && !ending.outcome.stopped) {
        showStopped(ending);
    } else if (ending.outcome.stopped || !checkedText_) {
        startOver();
    } else if (ending.error.isEmpty()) {
        showFindings();
    } else {
        verdict_->setText("✕ Not every node could be reached");
        setTone(*verdict_, Tone::Bad);
        detail_->setText("Mend what is listed, and check again.");
        showProblems(ending.error.split('\n', Qt::SkipEmptyParts));
    }
    showWhetherCurrent();
}

void CheckPanel::showCleaned(const Ending& ending)
{
    if (ending.outcome.stopped) {
        verdict_->setText("! Cleaning was stopped");
        setTone(*verdict_, Tone::Warning);
        detail_->setText("Some datasets may be gone already. Clean again to remove the rest.");
        return;
    }
    const QStringList problems = linesOf(ending, cleaned_->problems);
    const QString freed = ending.error.isEmpty() ? qtText("Freed " + format(cleaned_->freed) + " of datasets. ") : "";
    verdict_->setText(problems.isEmpty() ? "✓ Cleaned" : "✕ Not everything was removed");
    setTone(*verdict_, problems.isEmpty() ? Tone::Good : Tone::Bad);
    detail_->setText(freed +
                     (problems.isEmpty() ? "The agents are removed too." : "Mend what is listed, and clean again."));
    showProblems(problems);
}

void CheckPanel::showStopped(const Ending& ending)
{
    const QStringList problems = linesOf(ending, stopped_->problems);
    verdict_->setText(problems.isEmpty() ? "✓ No agent is left" : "✕ Not every node could be reached");
    setTone(*verdict_, problems.isEmpty() ? Tone::Good : Tone::Bad);
    detail_->setText(qtText("Found and stopped " + plural(stopped_->found, "agent") + ". The datasets stay."));
    showProblems(problems);
}

void CheckPanel::showProblems(const QStringList& lines)
{
    std::vector<Note> notes;
    for (const QString& line : lines) {
        notes.push_back(noteOf(Tone::Bad, line.toStdString()));
    }
    remedies_->setHidden(notes.empty());
    remedies_->setNotes(std::move(notes));
}

void CheckPanel::showFindings()
{
    std::vector<Note> notes;
    for (const std::string& problem : problemsIn(*findings_)) {
        notes.push_back(noteOf(Tone::Bad, problem));
    }
    for (const std::string& warning : warningsIn(*findings_)) {
        notes.push_back(noteOf(Tone::Warning, warning));
    }
    std::set<std::string> all;
    std::set<std::string> failing;
    for (const Finding& finding : *findings_) {
        all.insert(finding.host);
        if (!finding.problem.empty()) {
            failing.insert(finding.host);
        }
    }
    if (!failing.empty()) {
        verdict_->setText(
            qtText("✕ " + std::to_string(failing.size()) + " of " + plural(all.size(), "node") + " failed"));
        detail_->setText("Mend what is listed, and check again.");
    } else {
        verdict_->setText(notes.empty() ? "✓ Ready to run" : "! It can run, but see the warnings");
        detail_->setText(qtText(plural(all.size(), "node") + " passed on every candidate."));
    }
    setTone(*verdict_, notes.empty() ? Tone::Good : notes.front().tone);
    for (const std::string& line : credentialsIn(*findings_)) {
        notes.push_back({.heading = qtText(line).section(": ", 0, 0), .body = qtText(line).section(": ", 1)});
    }
    remedies_->setHidden(notes.empty());
    remedies_->setNotes(std::move(notes));
    fillTable();
}

void CheckPanel::fillTable()
{
    // Failures come first, so what is cut off has passed, or is among the remedies.
    constexpr std::size_t mostRows = 4096;
    std::ranges::stable_partition(*findings_, [](const Finding& finding) { return !finding.problem.empty(); });
    QList<QTreeWidgetItem*> rows;
    for (const Finding& finding : std::span(*findings_).first(std::min(findings_->size(), mostRows))) {
        const FindingCells cells = cellsOf(finding);
        rows << new QTreeWidgetItem({finding.problem.empty() ? "✓ ok" : "✕ failed", qtText(finding.host),
                                     qtText(finding.candidate), qtText(cells.free), qtText(cells.toWrite),
                                     qtText(cells.mounted)});
        rows.back()->setSizeHint(0, {76, 26});
    }
    table_->addTopLevelItems(rows);
    table_->setCurrentItem(table_->topLevelItem(0));
    table_->show();
    inspect_->setHidden(rows.empty());
    for (int column = 0; column + 1 < table_->columnCount(); ++column) {
        table_->resizeColumnToContents(column);
        table_->setColumnWidth(column, table_->columnWidth(column) + 12);
    }
}

void CheckPanel::inspect()
{
    const Finding& finding = findings_->at(std::max(table_->currentIndex().row(), 0));
    const std::string path = RunNode{.facts = finding.facts}.fact(fact::path);
    (new InspectDialog(*this, checked_, allowed_, finding.host, isBucketPath(path) ? "" : path))->open();
}

void CheckPanel::startOver()
{
    stop();
    checkedText_.reset();
    cleaned_.reset();
    stopped_.reset();
    verdict_->setText("Not checked yet");
    setTone(*verdict_, Tone::Plain);
    detail_->setText("Check nodes logs in to every node, and tries each candidate's path, free space and engine. It "
                     "writes no dataset.");
    table_->clear();
    for (QWidget* part : std::initializer_list<QWidget*>{stop_, inspect_, outdated_, remedies_, table_}) {
        part->hide();
    }
}

void CheckPanel::showWhetherCurrent()
{
    const bool outdated = checkedText_ && documents_->draft() && plainText(documents_->draft()->text) != *checkedText_;
    showText(*outdated_, outdated ? "! The plan has changed since this check." : "");
}

} // namespace fg
