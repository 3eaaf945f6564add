#include "app/window/parts/question.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "core/measure/text.h"

#include <QFontDatabase>
#include <QTextEdit>

namespace fg {

Question::Question(QWidget* parent, const QuestionText& text, QWidget* field) : QDialog(parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(text.heading + " – feedgauge");
    setAccessibleDescription(text.body);
    setRole(*this, "page");
    QPushButton* yes = makeButton("primary", text.accept);
    QPushButton* no = makeButton("button", text.decline);
    connect(yes, &QPushButton::clicked, this, &QDialog::accept);
    connect(no, &QPushButton::clicked, this, &QDialog::reject);

    QHBoxLayout* buttons = makeRow(10);
    if (!text.other.isEmpty()) {
        QPushButton* other = makeButton("button", text.other);
        connect(other, &QPushButton::clicked, this, [this] { done(otherAnswer); });
        buttons->addWidget(other);
    }
    buttons->addStretch();
    buttons->addWidget(no);
    buttons->addWidget(yes);

    QVBoxLayout* column = makeColumn(14, this);
    column->setContentsMargins(24, 20, 24, 20);
    column->addStrut(460);
    column->addWidget(new Line("headline", Tone::Plain, text.heading));
    column->addWidget(new Paragraph("text", Tone::Plain, text.body));
    if (field != nullptr) {
        column->addWidget(field);
    }
    column->addLayout(buttons);

    const bool toFillIn = field != nullptr && !field->property("readOnly").toBool();
    (toFillIn ? yes : no)->setDefault(true);
    (toFillIn ? field : no)->setFocus();
}

QWidget* makeListing(const QString& name, const std::vector<std::string>& items)
{
    auto* listing = new QTextEdit;
    setRole(*listing, "editor");
    listing->setAccessibleName(name);
    listing->setReadOnly(true);
    listing->setTabChangesFocus(true);
    listing->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    listing->document()->setDefaultFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    listing->setPlainText(qtText(join(items, "\n\n")));
    listing->setMinimumWidth(620);
    return listing;
}

} // namespace fg
