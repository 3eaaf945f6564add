#pragma once

#include "app/window/work/documents.h"
#include "core/plan/fields.h"

#include <QTextDocument>

namespace fg {

/// The draft's text, which the editor and the forms both change. Its undo stack is therefore theirs too.
class PlanModel : public QObject {
    Q_OBJECT

public:
    using Edit = std::function<std::string(const std::string& text)>;

    explicit PlanModel(Documents& documents);

    [[nodiscard]] QTextDocument& text() { return text_; }
    /// Of the text when it last was TOML.
    [[nodiscard]] const Outline& outline() const { return outline_; }
    /// What terms may name: from the plan when it last was sound, and the features in the text.
    [[nodiscard]] TermNames names() const;
    /// Those of that plan that a scenario can name.
    [[nodiscard]] std::vector<std::string> singleWorkloads() const;
    [[nodiscard]] bool isToml() const { return isToml_; }
    /// Null unless the draft's problem lies in this table.
    [[nodiscard]] const PlanProblem* problemIn(const TableRef& table) const;

    /// One step to undo.
    void apply(const Edit& edit);
    /// All that is typed into a field until `endTyping` is one step, and starts from the text as it was. So a field
    /// that is emptied on the way keeps its line.
    void type(const TableRef& table, const Field& field, const QString& typed);
    void endTyping() { typing_.reset(); }
    [[nodiscard]] bool isTypingIn(const TableRef& table, std::string_view key) const;
    /// Has the editor show the key's line, or else the table's.
    void pointAt(const TableRef& table, std::string_view key);

signals:
    /// The outline or the problem has changed.
    void changed();
    void pointedAt(int line);
    void failed(const QString& message);

private:
    struct Typing {
        TableRef table;
        std::string key;
        std::string before;
        bool hasEdited = false;
    };

    [[nodiscard]] std::string plainText() const;
    /// Replaces only what differs, so that the cursor and the view stay. False if nothing does.
    bool become(const std::string& text, bool joinsLastStep);
    void takeText();
    void followDraft();
    void startOver();

    Documents* documents_;
    QTextDocument text_;
    /// What `text_` holds.
    std::string current_;
    Outline outline_;
    bool isToml_ = true;
    std::optional<Typing> typing_;
    bool formIsEditing_ = false;
};

} // namespace fg
