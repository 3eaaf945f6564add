#include "app/window/evidence/run_sheet.h"

#include "app/window/evidence/run_heats.h"
#include "app/window/evidence/run_margin.h"
#include "app/window/evidence/run_table.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/swatch.h"
#include "app/window/parts/text.h"
#include "plots/time_cursor.h"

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
      beside_(new Picker("Run to set beside", 240, "filter")),
      everything_(makeButton("link", "Whole run")),
      parts_(new QStackedWidget),
      heats_(new RunHeatsView(*cursor_)),
      nodes_(new RunTable("Figures by node", CellsView::Text::Cut)),
      environment_(new RunTable("Facts of the nodes", CellsView::Text::Wrapped)),
      settings_(new RunTable("Settings of the run", CellsView::Text::Wrapped)),
      margin_(new RunMargin(*cursor_))
{
    cursor_->setParent(this);
    makeColumn(0, this)->addWidget(body_);
    QVBoxLayout* column = makeColumn(10, body_);
    column->addLayout(makeHeading());
    QHBoxLayout* sides = makeRow(20);
    column->addLayout(sides, 1);
    QVBoxLayout* figures = makeColumn(8);
    sides->addLayout(figures, 3);
    figures->addLayout(makeBar());
    figures->addWidget(parts_, 1);
    for (QWidget* each : std::initializer_list<QWidget*>{heats_, nodes_, environment_, settings_}) {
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
    for (const char* name : {"Over time", "Nodes", "Environment", "Settings"}) {
        QPushButton* tab = makeButton("smallSegment", name);
        tab->setCheckable(true);
        tab->setChecked(segments->isEmpty());
        tabs_->addButton(tab, segments->count());
        segments->addWidget(tab);
    }
    QHBoxLayout* row = makeRow(8);
    for (QWidget* each : std::initializer_list<QWidget*>{panel, operation_, metric_, host_, beside_}) {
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
    for (const Picker* picker : {operation_, metric_, host_, beside_}) {
        connect(picker, &QComboBox::activated, this, &RunSheet::readPart);
    }
    connect(cursor_, &TimeCursor::windowChanged, this, &RunSheet::readPart);
    connect(everything_, &QPushButton::clicked, this, [this] { cursor_->select(std::nullopt); });
    connect(margin_, &RunMargin::written, this, &RunSheet::written);
    connect(margin_, &RunMargin::failed, this, &RunSheet::failed);
    connect(heats_, &RunHeatsView::failed, this, &RunSheet::failed);
    connect(nodes_, &RunTable::failed, this, &RunSheet::failed);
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
    heats_->clear();
    nodes_->clear();
    environment_->clear();
    body_->hide();
}

void RunSheet::adopt(RunDetail run, const std::vector<ListedRun>& counterparts)
{
    const bool another = !run_ || run_->key != run.key;
    // Without a run, what changes here asks for no reading.
    run_.reset();
    if (another) {
        cursor_->select(std::nullopt);
        cursor_->forgetHistory();
        heats_->clear();
        nodes_->clear();
        environment_->clear();
    }
    cursor_->setSmallestWindow(2 * run.interval);
    cursor_->setExtent(run.extent);
    swatch_->setCandidate(run.candidate);
    title_->setText(qtText(run.title));
    origin_->setText(qtText(run.origin));
    state_->setText((run.concern == Concern::None ? "✓ " : "") + signedText(run.state, run.concern));
    setTone(*state_, run.concern == Concern::None ? Tone::Good : toneOf(run.concern));
    margin_->setRun(evaluation_, run);
    heats_->setNotes(run.notes);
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
    counterparts_ = counterparts;
    run_ = std::move(run);
    offerMetrics();
    readPart();
    body_->show();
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

void RunSheet::readPart()
{
    if (!run_) {
        return;
    }
    const bool measured = part() == Part::OverTime || part() == Part::Nodes;
    operation_->setVisible(measured);
    metric_->setVisible(measured);
    everything_->setVisible(measured && cursor_->selection());
    host_->setVisible(part() == Part::Environment && run_->hosts.size() > 1);
    beside_->setVisible(part() == Part::Environment && !counterparts_.empty());

    const RunFocus focus{run_->key, valueOf(*operation_), valueOf(*metric_), cursor_->window()};
    if (part() == Part::OverTime) {
        heats_->read(evaluation_, focus);
    } else if (part() == Part::Nodes) {
        nodes_->read([file = evaluation_, focus] { return readNodeTable(file, focus); });
    } else if (part() == Part::Environment) {
        const auto other =
            counterparts_.empty() ? std::nullopt : std::optional(counterparts_.at(beside_->currentIndex()).key);
        const auto host = host_->currentIndex() > 0 ? std::optional(valueOf(*host_)) : std::nullopt;
        environment_->read(
            [file = evaluation_, focus, other, host] { return readEnvironment(file, focus.run, other, host); });
    }
}

} // namespace fg
