#include "app/window/results/choice_bar.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/text.h"
#include "core/measure/text.h"

#include <QButtonGroup>

#include <algorithm>
#include <utility>

namespace fg {
namespace {

QPushButton* makeSegment(const Choice& choice)
{
    const QString name = capitalised(qtText(printable(choice.scale, 16)));
    // The source of an imported run may not say how many nodes it had.
    const bool known = choice.nodes > 0;
    QPushButton* button = makeButton("segment", known ? name + " · " + QString::number(choice.nodes) : name);
    button->setAccessibleName(known ? name + ", " + qtText(plural(choice.nodes, "node")) : name);
    button->setToolTip(literalToolTip(button->accessibleName()));
    button->setCheckable(true);
    return button;
}

/// The workload's choice at `nodes` nodes, or else its largest.
const Choice& choiceOf(const std::vector<Choice>& choices, const std::string& workload, std::size_t nodes)
{
    return *std::ranges::max_element(choices, {}, [&](const Choice& choice) {
        return std::tuple(choice.workload == workload, choice.nodes == nodes, choice.nodes);
    });
}

const Choice& preferredOf(const std::vector<Choice>& choices)
{
    const auto training = std::ranges::find_if(choices, &Choice::gpus);
    return choiceOf(choices, (training != choices.end() ? *training : choices.front()).workload, 0);
}

} // namespace

ChoiceBar::ChoiceBar()
    : workloads_(new Picker("Workload", 340)), values_(new Picker("Value", 220)), scales_(new QButtonGroup(this))
{
    QFrame* frame = makeFrame("panel");
    frame->setAccessibleName("Scale");
    segments_ = makeRow(2, frame);
    segments_->setContentsMargins(3, 3, 3, 3);

    QHBoxLayout* row = makeRow(12, this);
    row->addWidget(workloads_);
    row->addWidget(values_);
    row->addWidget(frame);
    values_->hide();

    connect(workloads_, &QComboBox::activated, this, &ChoiceBar::pickWorkload);
    connect(values_, &QComboBox::activated, this, &ChoiceBar::pickShown);
    connect(scales_, &QButtonGroup::idClicked, this, &ChoiceBar::pickScale);
}

void ChoiceBar::setChoices(std::vector<Choice> choices)
{
    // Building the controls anew would take the focus from them, and close an open list.
    if (choices == choices_) {
        return;
    }
    choices_ = std::move(choices);
    if (choices_.empty()) {
        picked_ = {};
        workloads_->setItems({}, {});
    } else if (!turnTo(picked_)) {
        showChoice(preferredOf(choices_), {});
    }
}

void ChoiceBar::setDisguise(Disguise disguise)
{
    disguise_ = std::move(disguise);
    if (!choices_.empty()) {
        showChoice(shown(), viewpoint().value);
    }
}

const Choice& ChoiceBar::shown() const
{
    return choices_.at(scales_->checkedId());
}

std::string ChoiceBar::key() const
{
    return viewpoint().key;
}

Viewpoint ChoiceBar::viewpoint() const
{
    if (choices_.empty()) {
        return {};
    }
    const Choice& choice = shown();
    const Choice::Value value =
        values_->currentIndex() > 0 ? choice.values.at(values_->currentIndex() - 1) : Choice::Value{.key = choice.key};
    return {.key = value.key, .workload = choice.workload, .scale = choice.scale, .value = value.text};
}

bool ChoiceBar::turnTo(const Viewpoint& viewpoint)
{
    const Choice* found = nullptr;
    int best = 0;
    for (const Choice& choice : choices_) {
        // A sweep's first value is a workload of its own until the second has run.
        const bool hasKey = choice.key == viewpoint.key ||
                            std::ranges::find(choice.values, viewpoint.key, &Choice::Value::key) != choice.values.end();
        const bool hasNames = choice.workload == viewpoint.workload && choice.scale == viewpoint.scale;
        if (const int fit = (hasKey ? 2 : 0) + (hasNames ? 1 : 0); fit > best) {
            best = fit;
            found = &choice;
        }
    }
    if (found != nullptr) {
        showChoice(*found, viewpoint.value);
        picked_ = this->viewpoint();
    }
    return found != nullptr;
}

bool ChoiceBar::showsSweep() const
{
    return !choices_.empty() && values_->currentIndex() == 0 && !shown().isSearch;
}

bool ChoiceBar::showsSearch() const
{
    return !choices_.empty() && values_->currentIndex() == 0 && shown().isSearch;
}

void ChoiceBar::pickValue(std::size_t place)
{
    if ((showsSweep() || showsSearch()) && place < shown().values.size()) {
        values_->setCurrentIndex(static_cast<int>(place) + 1);
        values_->setFocus();
        pickShown();
    }
}

void ChoiceBar::pickWorkload()
{
    showChoice(choiceOf(choices_, workloads_->currentData().toString().toStdString(), shown().nodes), {});
    pickShown();
}

void ChoiceBar::pickScale()
{
    showValues(picked_.value);
    pickShown();
}

void ChoiceBar::pickShown()
{
    picked_ = viewpoint();
    emit picked();
}

void ChoiceBar::showChoice(const Choice& choice, const std::string& value)
{
    std::vector<PickerItem> items;
    for (const Choice& each : choices_) {
        const PickerItem item{qtText(disguise_.words(each.workload)), qtText(each.workload)};
        if (std::ranges::find(items, item) == items.end()) {
            items.push_back(item);
        }
    }
    workloads_->setItems(items, qtText(choice.workload));
    workloads_->setToolTip(literalToolTip(workloads_->currentText()));
    showScalesOf(choice);
    showValues(value);
}

void ChoiceBar::showValues(const std::string& value)
{
    const Choice& choice = shown();
    std::vector<PickerItem> items;
    if (!choice.values.empty()) {
        items.push_back({choice.isSearch ? "All trials" : "All values", QString()});
    }
    for (const Choice::Value& each : choice.values) {
        items.push_back({qtText(choice.sweptKey + " = " + each.text), qtText(each.text)});
    }
    values_->setItems(items, qtText(value));
    values_->setHidden(items.empty());
}

void ChoiceBar::showScalesOf(const Choice& chosen)
{
    for (QAbstractButton* button : scales_->buttons()) {
        scales_->removeButton(button);
    }
    clearLayout(*segments_);
    QWidget* before = values_;
    for (int index = 0; const Choice& choice : choices_) {
        if (choice.workload == chosen.workload) {
            QPushButton* segment = makeSegment(choice);
            segments_->addWidget(segment);
            scales_->addButton(segment, index);
            setTabOrder(std::exchange(before, segment), segment);
            segment->setChecked(choice.key == chosen.key);
        }
        ++index;
    }
}

} // namespace fg
