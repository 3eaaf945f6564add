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

ChoiceBar::ChoiceBar() : workloads_(new Picker), scales_(new QButtonGroup(this))
{
    setRole(*workloads_, "picker");
    workloads_->setAccessibleName("Workload");
    workloads_->setFixedWidth(300);
    workloads_->setFocusPolicy(Qt::TabFocus);
    // The default delegate ignores the style sheet.
    workloads_->setItemDelegate(new QStyledItemDelegate(this));

    QFrame* frame = makeFrame("panel");
    frame->setAccessibleName("Scale");
    segments_ = makeRow(2, frame);
    segments_->setContentsMargins(3, 3, 3, 3);

    QHBoxLayout* row = makeRow(12, this);
    row->addWidget(workloads_);
    row->addWidget(frame);

    connect(workloads_, &QComboBox::textActivated, this, &ChoiceBar::pickWorkload);
    connect(scales_, &QButtonGroup::idClicked, this, [this](int index) { pick(choices_.at(index)); });
}

void ChoiceBar::setChoices(std::vector<Choice> choices)
{
    // Building the controls anew would take the focus from them, and close an open list.
    if (std::ranges::equal(choices, choices_, {}, &Choice::key, &Choice::key)) {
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
        key_.clear();
        pickedKey_.clear();
        return;
    }
    const auto kept = std::ranges::find(choices_, pickedKey_, &Choice::key);
    showChoice(kept != choices_.end() ? *kept : preferredOf(choices_));
}

void ChoiceBar::pickWorkload(const QString& workload)
{
    const Choice& choice = choiceOf(choices_, workload.toStdString(), choices_.at(scales_->checkedId()).nodes);
    showChoice(choice);
    pick(choice);
}

void ChoiceBar::pick(const Choice& choice)
{
    key_ = choice.key;
    pickedKey_ = choice.key;
    emit picked();
}

void ChoiceBar::showChoice(const Choice& choice)
{
    key_ = choice.key;
    workloads_->setCurrentText(qtText(choice.workload));
    workloads_->setToolTip(literalToolTip(qtText(choice.workload)));
    showScalesOf(choice.workload);
}

void ChoiceBar::showScalesOf(const std::string& workload)
{
    for (QAbstractButton* button : scales_->buttons()) {
        scales_->removeButton(button);
    }
    clearLayout(*segments_);
    QWidget* before = workloads_;
    for (int index = 0; const Choice& choice : choices_) {
        if (choice.workload == workload) {
            QPushButton* segment = makeSegment(choice);
            segments_->addWidget(segment);
            scales_->addButton(segment, index);
            setTabOrder(std::exchange(before, segment), segment);
            segment->setChecked(choice.key == key_);
        }
        ++index;
    }
}

} // namespace fg
