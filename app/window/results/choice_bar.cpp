#include "app/window/results/choice_bar.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/look.h"
#include "app/window/parts/text.h"
#include "core/measure/text.h"
#include "plots/theme.h"

#include <QButtonGroup>
#include <QComboBox>
#include <QPainter>
#include <QStylePainter>
#include <QStyledItemDelegate>

#include <algorithm>
#include <utility>

namespace fg {
namespace {

/// A styled combo box has no arrow without an image file, and cuts long text without a sign.
class Picker : public QComboBox {
protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QStylePainter painter(this);
        QStyleOptionComboBox option;
        initStyleOption(&option);
        painter.drawComplexControl(QStyle::CC_ComboBox, option);

        const QRect room = rect().adjusted(14, 0, -34, 0);
        painter.setPen(theme().text);
        painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(currentText(), Qt::ElideMiddle, room.width()));

        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme().muted, 1.6));
        painter.translate(width() - 19, height() / 2.0);
        painter.drawPolyline(QPolygonF({{-4, -2}, {0, 2}, {4, -2}}));
    }
};

QComboBox* makePicker(const QString& name, int width)
{
    auto* picker = new Picker;
    setRole(*picker, "picker");
    picker->setAccessibleName(name);
    picker->setFixedWidth(width);
    picker->setFocusPolicy(Qt::TabFocus);
    // The default delegate ignores the style sheet.
    picker->setItemDelegate(new QStyledItemDelegate(picker));
    return picker;
}

QPushButton* makeSegment(const Choice& choice)
{
    const QString scale = qtText(printable(choice.scale, 16));
    const QString name = scale.left(1).toUpper() + scale.mid(1);
    QPushButton* button = makeButton("segment", name + " · " + QString::number(choice.nodes));
    button->setAccessibleName(name + ", " + qtText(plural(choice.nodes, "node")));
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
    : workloads_(makePicker("Workload", 300)), values_(makePicker("Value", 200)), scales_(new QButtonGroup(this))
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

    connect(workloads_, &QComboBox::textActivated, this, &ChoiceBar::pickWorkload);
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
    workloads_->clear();
    for (const Choice& choice : choices_) {
        if (const QString name = qtText(choice.workload); workloads_->findText(name) < 0) {
            workloads_->addItem(name);
            workloads_->setItemData(workloads_->count() - 1, literalToolTip(name), Qt::ToolTipRole);
        }
    }
    if (choices_.empty()) {
        pickedKey_.clear();
        pickedValue_.clear();
        return;
    }
    // A sweep's first value is a workload of its own until the second has run.
    const auto kept = std::ranges::find(choices_, pickedKey_, &Choice::key);
    const auto grown = std::ranges::find_if(choices_, [&](const Choice& choice) {
        return std::ranges::find(choice.values, pickedKey_, &Choice::Value::key) != choice.values.end();
    });
    const auto found = kept != choices_.end() ? kept : grown;
    showChoice(found != choices_.end() ? *found : preferredOf(choices_));
}

const Choice& ChoiceBar::shown() const
{
    return choices_.at(scales_->checkedId());
}

std::string ChoiceBar::shownValue() const
{
    return values_->currentIndex() > 0 ? shown().values.at(values_->currentIndex() - 1).text : "";
}

std::string ChoiceBar::key() const
{
    if (choices_.empty()) {
        return {};
    }
    return values_->currentIndex() > 0 ? shown().values.at(values_->currentIndex() - 1).key : shown().key;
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
    if (showsSweep() && place < shown().values.size()) {
        values_->setCurrentIndex(static_cast<int>(place) + 1);
        values_->setFocus();
        pickShown();
    }
}

void ChoiceBar::pickWorkload(const QString& workload)
{
    pickedValue_.clear();
    showChoice(choiceOf(choices_, workload.toStdString(), shown().nodes));
    pickShown();
}

void ChoiceBar::pickScale()
{
    showValues();
    pickShown();
}

void ChoiceBar::pickShown()
{
    pickedKey_ = shown().key;
    pickedValue_ = shownValue();
    emit picked();
}

void ChoiceBar::showChoice(const Choice& choice)
{
    workloads_->setCurrentText(qtText(choice.workload));
    workloads_->setToolTip(literalToolTip(qtText(choice.workload)));
    showScalesOf(choice);
    showValues();
}

void ChoiceBar::showValues()
{
    const Choice& choice = shown();
    values_->clear();
    values_->setHidden(choice.values.empty());
    if (!choice.values.empty()) {
        values_->addItem(choice.isSearch ? "All trials" : "All values");
    }
    for (const Choice::Value& value : choice.values) {
        const QString text = qtText(choice.sweptKey + " = " + value.text);
        values_->addItem(text);
        values_->setItemData(values_->count() - 1, literalToolTip(text), Qt::ToolTipRole);
        if (value.text == pickedValue_) {
            values_->setCurrentIndex(values_->count() - 1);
        }
    }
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
