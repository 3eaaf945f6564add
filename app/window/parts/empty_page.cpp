#include "app/window/parts/empty_page.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"

namespace fg {

EmptyPage::EmptyPage(const QString& heading, const QString& advice) : actions_(makeRow(10))
{
    QVBoxLayout* column = makeColumn(12, this);
    column->addStretch(2);
    for (QLabel* label :
         {new Paragraph("headline", Tone::Plain, heading), new Paragraph("lead", Tone::Muted, advice)}) {
        label->setAlignment(Qt::AlignHCenter);
        column->addWidget(label);
    }
    column->addSpacing(8);
    column->addLayout(actions_);
    column->setAlignment(actions_, Qt::AlignHCenter);
    column->addStretch(3);
}

QPushButton* EmptyPage::addButton(const QString& text)
{
    QPushButton* button = makeButton(actions_->isEmpty() ? "primary" : "button", text);
    actions_->addWidget(button);
    return button;
}

} // namespace fg
