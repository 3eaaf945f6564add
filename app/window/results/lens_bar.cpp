#include "app/window/results/lens_bar.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/look.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"

#include <QLineEdit>

#include <algorithm>

namespace fg {
namespace {

Picker* makeFilter(const QString& name)
{
    auto* picker = new Picker(name, 220, "filter");
    picker->setToolTip(name);
    return picker;
}

QPushButton* makeLayoutButton(const QString& text)
{
    QPushButton* button = makeButton("smallSegment", text);
    button->setCheckable(true);
    button->setAutoExclusive(true);
    return button;
}

std::string textOf(const Picker& picker)
{
    return picker.currentData().toString().toStdString();
}

} // namespace

LensBar::LensBar()
    : operation_(makeFilter("Operation")),
      percentile_(makeFilter("Percentile")),
      repeat_(makeFilter("Repeats")),
      baseline_(makeFilter("Baseline")),
      beside_(makeFilter("Unmatched runs")),
      nodes_(makeFilter("Whose nodes are shown")),
      layouts_(makeFrame("panel")),
      overlaid_(makeLayoutButton("Overlaid")),
      columns_(makeLayoutButton("Columns"))
{
    QHBoxLayout* either = makeRow(0, layouts_);
    either->setContentsMargins(1, 1, 1, 1);
    either->addWidget(overlaid_);
    either->addWidget(columns_);
    layouts_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QHBoxLayout* row = makeRow(8, this);
    for (QWidget* control :
         std::initializer_list<QWidget*>{operation_, percentile_, repeat_, baseline_, beside_, layouts_, nodes_}) {
        row->addWidget(control);
    }
    row->addStretch();

    for (const Picker* picker : {operation_, repeat_, baseline_, beside_}) {
        connect(picker, &QComboBox::activated, this, &LensBar::pickLens);
    }
    connect(percentile_, &QComboBox::activated, this, &LensBar::pickPercentile);
    connect(overlaid_, &QPushButton::clicked, this, [this] { pickColumns(false); });
    connect(columns_, &QPushButton::clicked, this, [this] { pickColumns(true); });
    connect(nodes_, &QComboBox::activated, this, [this] {
        viewpoint_.candidate = candidates_.at(nodesOf());
        emit layoutChanged();
    });
}

void LensBar::setCandidates(const std::vector<CandidateEntry>& candidates)
{
    // Candidates are only ever added, and a comparison can know of one before the contents do.
    candidates_.resize(std::max(candidates_.size(), candidates.size()));
    std::ranges::transform(candidates, candidates_.begin(), &CandidateEntry::name);
}

void LensBar::offer(const Comparison& comparison)
{
    options_ = comparison.options();
    severalNodes_ = comparison.hasSeveralNodes();
    const Lens& lens = viewpoint_.lens;

    std::vector<PickerItem> items;
    items.reserve(options_.operations.size());
    for (const LensOptions::Operation& operation : options_.operations) {
        items.push_back({capitalised(qtText(operation.label)), qtText(operation.name)});
    }
    operation_->setItems(items, qtText(comparison.view().plots.operation));
    offerPercentiles();

    items = {{"All repeats", 0}};
    for (const int repeat : options_.repeats) {
        items.push_back({QString("Repeat %1").arg(repeat), repeat});
    }
    repeat_->setItems(items, lens.repeat);
    repeat_->setVisible(options_.repeats.size() > 1);

    items = {{"Matched runs only", QStringList()}};
    QStringList keys;
    std::ranges::transform(lens.beside, std::back_inserter(keys), qtText);
    for (const LensOptions::Other& other : options_.others) {
        items.push_back({"Beside " + qtText(other.label), QStringList{qtText(other.key)}});
    }
    if (keys.size() > 1) {
        items.push_back({"Beside their namesakes", keys});
    }
    beside_->setItems(items, keys);
    beside_->setVisible(!options_.others.empty());

    offerCandidates(comparison);
    showLayout();
}

void LensBar::offerCandidates(const Comparison& comparison)
{
    const CompareView& view = comparison.view();
    std::vector<PickerItem> baselines;
    std::vector<PickerItem> owners;
    qulonglong whose = comparison.worstCandidate();
    for (const Card& card : view.cards) {
        candidates_.resize(std::max(candidates_.size(), card.candidate + 1));
        if (card.complete) {
            baselines.push_back({"Baseline: " + qtText(card.name), qtText(candidates_[card.candidate])});
        }
        owners.push_back({"Nodes of " + qtText(card.name), qulonglong{card.candidate}});
        if (!viewpoint_.candidate.empty() && candidates_[card.candidate] == viewpoint_.candidate) {
            whose = card.candidate;
        }
    }
    baseline_->setItems(baselines, qtText(viewpoint_.lens.baseline));
    baseline_->setVisible(baselines.size() > 1 && view.differences.empty());
    nodes_->setItems(owners, whose);
}

void LensBar::offerPercentiles()
{
    QStringList names{"p50", "p90", "p95", "p99", "p99.9", "p99.99", "max", qtText(viewpoint_.lens.percentile)};
    names.removeDuplicates();
    std::vector<PickerItem> items;
    items.reserve(names.size() + 1);
    for (const QString& name : names) {
        items.push_back({name, name});
    }
    items.push_back({"Other…", QString()});
    percentile_->setItems(items, qtText(viewpoint_.lens.percentile));
}

void LensBar::showLayout()
{
    (viewpoint_.columns ? columns_ : overlaid_)->setChecked(true);
    layouts_->setVisible(nodes_->count() > 1);
    nodes_->setVisible(severalNodes_ && nodes_->count() > 1 && !viewpoint_.columns);
}

void LensBar::turnTo(const Viewpoint& viewpoint)
{
    viewpoint_ = {.lens = viewpoint.lens, .columns = viewpoint.columns, .candidate = viewpoint.candidate};
}

void LensBar::forgetChoice()
{
    viewpoint_.lens = {.baseline = viewpoint_.lens.baseline, .percentile = viewpoint_.lens.percentile};
}

std::size_t LensBar::nodesOf() const
{
    return nodes_->currentData().toULongLong();
}

void LensBar::toggleNamesakes()
{
    std::vector<std::string> keys;
    for (const LensOptions::Other& other : options_.others) {
        if (other.namesake && viewpoint_.lens.beside.empty()) {
            keys.push_back(other.key);
        }
    }
    viewpoint_.lens.beside = std::move(keys);
    emit lensChanged();
}

void LensBar::pickLens()
{
    Lens& lens = viewpoint_.lens;
    lens.operation = textOf(*operation_);
    lens.repeat = repeat_->currentData().toInt();
    lens.baseline = textOf(*baseline_);
    lens.beside.clear();
    std::ranges::transform(beside_->currentData().toStringList(), std::back_inserter(lens.beside),
                           &QString::toStdString);
    emit lensChanged();
}

void LensBar::pickPercentile()
{
    if (const std::string name = textOf(*percentile_); name.empty()) {
        offerPercentiles();
        askForPercentile({});
    } else {
        viewpoint_.lens.percentile = name;
        emit lensChanged();
    }
}

void LensBar::askForPercentile(const QString& refused)
{
    auto* field = new QLineEdit(refused);
    setRole(*field, "field");
    field->setAccessibleName("Percentile to show");
    field->setMaxLength(20);
    const QString advice = "Type a number above 0 and below 100, such as 99.95.";
    auto* question = new Question(window(),
                                  {.heading = "Which percentile?",
                                   .body = refused.isEmpty() ? advice : "That is not a percentile. " + advice,
                                   .accept = "Show it",
                                   .decline = "Cancel"},
                                  field);
    connect(question, &QDialog::accepted, this, [this, field] {
        if (const std::optional<std::string> name = percentileNamed(field->text().toStdString())) {
            viewpoint_.lens.percentile = *name;
            emit lensChanged();
        } else if (!field->text().isEmpty()) {
            askForPercentile(field->text());
        }
    });
    question->open();
}

void LensBar::pickColumns(bool columns)
{
    viewpoint_.columns = columns;
    showLayout();
    emit layoutChanged();
}

} // namespace fg
