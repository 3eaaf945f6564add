#include "app/window/evidence/run_sheet.h"

#include "app/window/evidence/run_causes.h"
#include "app/window/evidence/run_heats.h"
#include "app/window/evidence/run_margin.h"
#include "app/window/evidence/run_table.h"
#include "app/window/evidence/run_telemetry.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/swatch.h"
#include "app/window/parts/text.h"
#include "core/record/imported.h"
#include "plots/time_chart.h"

#include <QButtonGroup>
#include <QStackedWidget>

namespace fg {
namespace {

std::string valueOf(const Picker& picker)
{
    return picker.currentData().toString().toStdString();
}

PickerItem itemOf(const RunDetail::Named& named)
{
    return {qtText(named.label), qtText(named.name)};
}

} // namespace

RunSheet::RunSheet()
    : cursor_(new TimeCursor),
      body_(new QWidget),
      swatch_(new Swatch),
      title_(new Line("name", Tone::Plain)),
      origin_(new Line("text", Tone::Muted)),
      state_(new Line("text", Tone::Good)),
      tabs_(new QButtonGroup(this)),
      operation_(new Picker("Operation", 190, "filter")),
      metric_(new Picker("Figure by node", 190, "filter")),
      host_(new Picker("Node", 170, "filter")),
      watched_(new Picker("Watched node", 170, "filter")),
      beside_(new Picker("Run to set beside", 240, "filter")),
      rival_(new Picker("Run to draw beside", 240, "filter")),
      everything_(makeButton("link", "Whole run")),
      sources_(makeButton("link", "Save the source…")),
      parts_(new QStackedWidget),
      heats_(new RunHeatsView(*cursor_)),
      nodes_(new RunTable("Figures by node", CellsView::Text::Cut)),
      causes_(new RunCausesView(*cursor_)),
      telemetry_(new RunTelemetryView(*cursor_)),
      environment_(new RunTable("Facts of the nodes", CellsView::Text::Wrapped)),
      settings_(new RunTable("Settings of the run", CellsView::Text::Wrapped)),
      margin_(new RunMargin(*cursor_))
{
    cursor_->setParent(this);
    makeColumn(0, this)->addWidget(body_);
    QVBoxLayout* column = makeColumn(10, body_);
    column->addLayout(makeHeading());
    column->addLayout(makeBar());
    QHBoxLayout* sides = makeRow(20);
    column->addLayout(sides, 1);
    sides->addWidget(parts_, 3);
    for (QWidget* each :
         std::initializer_list<QWidget*>{heats_, nodes_, causes_, telemetry_, environment_, settings_}) {
        parts_->addWidget(each);
    }
    margin_->setMaximumWidth(400);
    sides->addWidget(margin_, 1);
    body_->hide();
    wire();
}

QHBoxLayout* RunSheet::makeHeading()
{
    // Only the title gives way to a long name.
    for (QLabel* label : {state_, origin_}) {
        label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    }
    QHBoxLayout* row = makeRow(8);
    row->addWidget(swatch_);
    row->addWidget(title_);
    row->addSpacing(6);
    row->addWidget(state_);
    row->addSpacing(6);
    row->addWidget(origin_);
    row->addStretch();
    row->addWidget(everything_);
    row->addWidget(sources_);
    QPushButton* thresholds = makeButton("link", "Alert thresholds…");
    connect(thresholds, &QPushButton::clicked, this, &RunSheet::thresholdsWanted);
    row->addWidget(thresholds);
    // The figures must not jump when it appears.
    row->addStrut(24);
    return row;
}

QHBoxLayout* RunSheet::makeBar()
{
    QFrame* panel = makeFrame("panel");
    QHBoxLayout* segments = makeRow(0, panel);
    segments->setContentsMargins(2, 2, 2, 2);
    segments->setSizeConstraint(QLayout::SetFixedSize);
    for (const char* name : {"Over time", "Nodes", "Why slow", "Telemetry", "Environment", "Settings"}) {
        QPushButton* tab = makeButton("smallSegment", name);
        tab->setCheckable(true);
        tab->setChecked(segments->isEmpty());
        tabs_->addButton(tab, segments->count());
        segments->addWidget(tab);
    }
    QHBoxLayout* row = makeRow(8);
    for (QWidget* each :
         std::initializer_list<QWidget*>{panel, operation_, metric_, host_, watched_, beside_, rival_}) {
        row->addWidget(each);
    }
    row->addStretch();
    return row;
}

void RunSheet::wire()
{
    connect(tabs_, &QButtonGroup::idToggled, this, [this](int id, bool checked) {
        if (checked) {
            parts_->setCurrentIndex(id);
            readPart();
        }
    });
    connect(operation_, &QComboBox::activated, this, &RunSheet::offerMetrics);
    for (const Picker* picker : {operation_, metric_, host_, watched_, beside_, rival_}) {
        connect(picker, &QComboBox::activated, this, &RunSheet::readPart);
    }
    connect(cursor_, &TimeCursor::windowChanged, this, &RunSheet::readPart);
    connect(everything_, &QPushButton::clicked, this, [this] { cursor_->select(std::nullopt); });
    connect(sources_, &QPushButton::clicked, this, [this] {
        if (run_) {
            emit sourcesWanted(run_->key.run);
        }
    });
    connect(margin_, &RunMargin::written, this, &RunSheet::written);
    connect(margin_, &RunMargin::failed, this, &RunSheet::failed);
    connect(heats_, &RunHeatsView::failed, this, &RunSheet::failed);
    connect(nodes_, &RunTable::failed, this, &RunSheet::failed);
    connect(causes_, &RunCausesView::failed, this, &RunSheet::failed);
    connect(telemetry_, &RunTelemetryView::failed, this, &RunSheet::failed);
    connect(telemetry_, &RunTelemetryView::nodesRead, this, &RunSheet::offerWatched);
    connect(&diagnoser_, &Background::failed, this, [this](const QString& message) {
        causes_->setCauses({.table = {.caption = "This could not be read."}});
        emit failed(message);
    });
    connect(environment_, &RunTable::failed, this, &RunSheet::failed);
    connect(&reader_, &Background::failed, this, [this](const QString& message) {
        // The last run's figures must not stand under another's row.
        forget();
        emit failed(message);
    });
}

void RunSheet::read(const std::filesystem::path& evaluation, RunKey run, std::vector<ListedRun> counterparts)
{
    evaluation_ = evaluation;
    reader_.request([evaluation, run] { return readRunDetail(evaluation, run); },
                    [this, others = std::move(counterparts)](RunDetail detail) { adopt(std::move(detail), others); });
}

void RunSheet::forget()
{
    reader_.cancel();
    run_.reset();
    clearParts();
    body_->hide();
}

void RunSheet::clearParts()
{
    diagnoser_.cancel();
    heats_->clear();
    nodes_->clear();
    causes_->clear();
    telemetry_->clear();
    environment_->clear();
}

void RunSheet::adopt(RunDetail run, const std::vector<ListedRun>& counterparts)
{
    const bool another = !run_ || run_->key != run.key;
    // Without a run, what changes here asks for no reading.
    run_.reset();
    if (another) {
        cursor_->select(std::nullopt);
        cursor_->forgetHistory();
        clearParts();
    }
    cursor_->setSmallestWindow(2 * run.interval);
    cursor_->setExtent(run.extent);
    swatch_->setCandidate(run.candidate);
    title_->setText(qtText(run.title));
    origin_->setText(qtText(run.origin));
    sources_->setVisible(run.origin.starts_with(importedSource));
    state_->setText((run.concern == Concern::None ? "✓ " : "") + signedText(run.state, run.concern));
    setTone(*state_, run.concern == Concern::None ? Tone::Good : toneOf(run.concern));
    margin_->setRun(evaluation_, run);
    heats_->setNotes(run.notes);
    diagnoser_.request([file = evaluation_, key = run.key] { return readRunCauses(file, key); },
                       [this](const RunCauses& causes) { adopt(causes); });
    settings_->setTable({run.settings, "Runs match when they have the same fingerprint and number of nodes."});

    std::vector<PickerItem> items;
    items.reserve(run.operations.size());
    for (const RunDetail::Operation& operation : run.operations) {
        items.push_back(itemOf(operation.named));
    }
    operation_->setItems(items, operation_->currentData());
    items = {{"All nodes", QString()}};
    for (const std::string& host : run.hosts) {
        items.push_back(itemOf({host, host}));
    }
    host_->setItems(items, host_->currentData());
    items.clear();
    for (const ListedRun& other : counterparts) {
        items.push_back(
            itemOf({other.candidate, "Beside run " + std::to_string(other.key.run) + " · " + other.candidate}));
    }
    beside_->setItems(items, beside_->currentData());
    items.insert(items.begin(), {"This run alone", QString()});
    rival_->setItems(items, rival_->currentData());
    counterparts_ = counterparts;
    run_ = std::move(run);
    offerMetrics();
    readPart();
    body_->show();
}

void RunSheet::adopt(const RunCauses& causes)
{
    causes_->setCauses(causes);
    margin_->setFindings(causes.statements);
    std::vector<Mark> marks;
    marks.reserve(causes.alerts.size());
    for (const Alert& alert : causes.alerts) {
        marks.push_back({toSeconds(alert.at), "⚠ " + qtText(alert.heading)});
    }
    heats_->setAlerts(marks);
    telemetry_->plots().setMarks(std::move(marks));
}

void RunSheet::offerWatched(const std::vector<WatchedNode>& nodes)
{
    const QVariant before = watched_->currentData();
    std::vector<PickerItem> items{{"All nodes", QString()}};
    for (const WatchedNode& node : nodes) {
        items.push_back(itemOf({node.host, node.host + (node.isServer ? ", server" : "")}));
    }
    watched_->setItems(items, before);
    showPickers();
    if (!before.toString().isEmpty() && watched_->currentData() != before) {
        readPart();
    }
}

void RunSheet::offerMetrics()
{
    std::vector<PickerItem> items;
    std::ranges::transform(run_->operations.at(operation_->currentIndex()).metrics, std::back_inserter(items), itemOf);
    metric_->setItems(items, metric_->currentData());
}

RunSheet::Part RunSheet::part() const
{
    return static_cast<Part>(parts_->currentIndex());
}

void RunSheet::showPickers()
{
    const bool hasSignals = part() == Part::Causes || part() == Part::Telemetry;
    const bool measured = part() == Part::OverTime || part() == Part::Nodes || hasSignals;
    operation_->setVisible(measured);
    metric_->setVisible(measured);
    everything_->setVisible(measured && cursor_->selection());
    host_->setVisible(part() == Part::Environment && host_->count() > 2);
    watched_->setVisible(part() == Part::Telemetry && watched_->count() > 2);
    beside_->setVisible(part() == Part::Environment && !counterparts_.empty());
    rival_->setVisible(hasSignals && !counterparts_.empty());
}

void RunSheet::readPart()
{
    if (!run_) {
        return;
    }
    showPickers();
    const RunFocus focus{run_->key, valueOf(*operation_), valueOf(*metric_), cursor_->window()};
    const int rival = rival_->currentIndex();
    const RunAspect aspect{evaluation_, focus,
                           rival > 0 ? std::optional(counterparts_.at(rival - 1).key) : std::nullopt};
    if (part() == Part::OverTime) {
        heats_->read(evaluation_, focus);
    } else if (part() == Part::Nodes) {
        nodes_->read([file = evaluation_, focus] { return readNodeTable(file, focus); });
    } else if (part() == Part::Causes) {
        causes_->read(aspect);
    } else if (part() == Part::Telemetry) {
        telemetry_->read(aspect, watched_->currentIndex() > 0 ? std::optional(valueOf(*watched_)) : std::nullopt);
    } else if (part() == Part::Environment) {
        const auto other =
            counterparts_.empty() ? std::nullopt : std::optional(counterparts_.at(beside_->currentIndex()).key);
        const auto host = host_->currentIndex() > 0 ? std::optional(valueOf(*host_)) : std::nullopt;
        environment_->read(
            [file = evaluation_, focus, other, host] { return readEnvironment(file, focus.run, other, host); });
    }
}

} // namespace fg
