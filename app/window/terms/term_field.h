#pragma once

#include "app/window/work/term_filing.h"

#include <QTimer>
#include <QWidget>

namespace fg {

class TermBook;

/// Where one key of a term is entered. Its text is the book's, and it follows that.
class TermField : public QWidget {
public:
    /// The kind that suits the key's type.
    static TermField* make(TermBook& book, const TermKey& key);

    void setPlace(TermPlace place);
    [[nodiscard]] const TermPlace& place() const { return place_; }
    [[nodiscard]] const TermKey& key() const { return *key_; }
    /// What is wrong with the value. Empty while it is being typed.
    [[nodiscard]] virtual QString problem() const;
    /// How the value was understood, where the field has no room to show that itself.
    [[nodiscard]] virtual QString aside() const { return {}; }
    /// Shows what the book has.
    virtual void follow() = 0;

    bool eventFilter(QObject* watched, QEvent* event) override;

protected:
    TermField(TermBook& book, const TermKey& key);

    /// Makes it the field's one control, with the key's name and help.
    void adopt(QWidget& control);
    [[nodiscard]] TermBook& book() const { return *book_; }
    /// Without the default.
    [[nodiscard]] QString value() const;
    [[nodiscard]] bool isTyping() const { return typing_; }
    /// It is committed after a pause, unless it is plainly not `whole`.
    void type(const QString& text, bool whole);
    void endTyping();
    void choose(const QString& text);

    void hideEvent(QHideEvent* event) override;

private:
    TermBook* book_;
    const TermKey* key_;
    TermPlace place_;
    bool typing_ = false;
    QTimer pause_;
};

TermField* makeLineField(TermBook& book, const TermKey& key);
/// For a grid, which has no room for an example or for how the value was read.
TermField* makeCellField(TermBook& book, const TermKey& key);
TermField* makeProseField(TermBook& book, const TermKey& key);
TermField* makePickerField(TermBook& book, const TermKey& key);
TermField* makeImageField(TermBook& book, const TermKey& key);

} // namespace fg
