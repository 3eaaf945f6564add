#pragma once

#include "app/window/overview/file_job.h"
#include "core/record/document.h"

#include <QDialog>
#include <QPointer>

#include <filesystem>
#include <span>

class QHBoxLayout;
class QLineEdit;

namespace fg {

class BlocksView;

/// What the dialogs for other tools' files have in common: they read, show what they found, ask, and do it. It deletes
/// itself when closed. Closing it while it works cancels that first.
class TransferDialog : public QDialog {
    Q_OBJECT

public:
    void reject() override;

protected:
    using Then = std::function<void()>;

    enum class Order : std::uint8_t { PageFirst, FormFirst };

    TransferDialog(QWidget& parent, const QString& heading, const QString& subject, Order order = Order::PageFirst);

    /// In the background. What goes wrong takes the place of the page; cancelling closes the dialog.
    void read(const QString& activity, FileJob::Work work, Then then);
    /// In the background, with the form locked. What goes wrong shows beneath the form, for another try.
    void perform(const QString& activity, const QString& ifCancelled, FileJob::Work work, Then then);
    /// Shows the main button, which Enter presses. Without an action it goes.
    void offer(const QString& text, Then action);
    /// Nothing is left to cancel.
    void markDone();

    bool focusNextPrevChild(bool next) override;

    [[nodiscard]] BlocksView& page() const { return *page_; }
    /// It is hidden, and has no layout yet.
    [[nodiscard]] QWidget& form() const { return *form_; }
    [[nodiscard]] FileJob& job() const { return *job_; }
    /// Left of the buttons.
    void addLink(const QString& text, const Then& action);

private:
    void start(const QString& activity, const QString& ifCancelled, FileJob::Work work, Then then);
    void showEnd();

    BlocksView* page_;
    QWidget* form_;
    FileJob* job_;
    QHBoxLayout* buttons_;
    QPushButton* close_;
    QPushButton* main_;
    QPointer<QWidget> lastFocus_;
    Then then_;
    Then action_;
    bool isReading_ = false;
    bool isClosing_ = false;
};

/// "~/a.json", "~/a.json and 3 more".
QString namesOf(std::span<const std::filesystem::path> files);

QLineEdit* makeTransferField(const QString& name, const QString& placeholder = {});
/// "~" is the user's home, where a name without a folder lies too. Empty if the field is.
std::filesystem::path fileIn(const QLineEdit& field);

} // namespace fg
