#include "app/window/parts/look.h"
#include "app/window/parts/text.h"
#include "app/window/terms/term_field.h"
#include "app/window/work/term_book.h"

#include <QAbstractTextDocumentLayout>
#include <QScrollBar>
#include <QTextEdit>

namespace fg {
namespace {

constexpr int fewestLines = 2;
constexpr int mostLines = 14;

/// Grows with its text.
class ProseField : public TermField {
public:
    ProseField(TermBook& book, const TermKey& key) : TermField(book, key)
    {
        setRole(*edit_, "field");
        setRole(*edit_->verticalScrollBar(), "bar");
        adopt(*edit_);
        edit_->setAcceptRichText(false);
        edit_->setAcceptDrops(false);
        edit_->setTabChangesFocus(true);
        edit_->document()->setDocumentMargin(2);
        edit_->setPlaceholderText(qtText(key.example));
        edit_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(edit_, &QTextEdit::textChanged, this, [this] { type(edit_->toPlainText(), true); });
        connect(edit_->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
                &ProseField::fit);
        fit();
    }

    void follow() override
    {
        if (const QString text = value(); edit_->toPlainText().trimmed() != text && !isTyping()) {
            const QSignalBlocker quiet(edit_);
            edit_->setPlainText(text);
        }
        edit_->setReadOnly(!book().obstacle().empty());
        setTone(*edit_, problem().isEmpty() ? Tone::Plain : Tone::Bad);
    }

private:
    void fit()
    {
        const int line = edit_->fontMetrics().lineSpacing() + 1;
        const int text = static_cast<int>(edit_->document()->size().height());
        edit_->setFixedHeight(std::clamp(text, (fewestLines * line) + 4, mostLines * line) + 14);
        setFixedHeight(edit_->height());
    }

    QTextEdit* edit_ = new QTextEdit;
};

} // namespace

TermField* makeProseField(TermBook& book, const TermKey& key)
{
    return new ProseField(book, key);
}

} // namespace fg
