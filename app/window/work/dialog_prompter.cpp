#include "app/window/work/dialog_prompter.h"

#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "core/measure/text.h"

#include <QLineEdit>

#include <utility>

namespace fg {
namespace {

/// A server chooses these words.
QString safeText(const std::string& text)
{
    constexpr std::size_t longest = 600;
    return qtText(printable(text, longest)).trimmed();
}

QDialog* hostKeyDialog(QWidget* parent, const QString& host, const QString& key)
{
    return new Question(parent, {.heading = "Trust this node?",
                                 .body = host + " is not in known_hosts. It shows this key:\n\n" + key +
                                         "\n\nCompare it with what the node's administrator gave you. If you trust "
                                         "it, it is added to known_hosts.",
                                 .accept = "Trust and connect",
                                 .decline = "Don't connect"});
}

QDialog* loginDialog(QWidget* parent, const QString& question, bool showAnswer)
{
    auto* field = new QLineEdit;
    field->setAccessibleName(question);
    field->setEchoMode(showAnswer ? QLineEdit::Normal : QLineEdit::Password);
    return new Question(parent, {.heading = "SSH login", .body = question, .accept = "Continue", .decline = "Cancel"},
                        field);
}

QDialog* unreachedDialog(QWidget* parent, const std::vector<std::string>& problems, std::size_t missing,
                         std::size_t reached)
{
    return new Question(parent,
                        {.heading = qtText(plural(missing, "node") + " cannot be reached"),
                         .body = "You can go on without them. A scale that lacks nodes does not match the full one, so "
                                 "its runs are not compared with those that had all.",
                         .accept = qtText("Go on with " + plural(reached, "node")),
                         .decline = "Stop"},
                        makeListing("Nodes that cannot be reached", problems));
}

} // namespace

DialogPrompter::DialogPrompter(QWidget& parent, std::stop_token stop) : parent_(&parent), stop_(std::move(stop)) {}

bool DialogPrompter::trustHostKey(const std::string& host, const std::string& keyType, const std::string& fingerprint)
{
    const QString key = safeText(keyType) + "\n" + safeText(fingerprint);
    return await([this, name = safeText(host), key] { return hostKeyDialog(parent_, name, key); }).has_value();
}

std::optional<std::string> DialogPrompter::ask(const std::string& question, bool showAnswer)
{
    return await([this, text = safeText(question), showAnswer] { return loginDialog(parent_, text, showAnswer); });
}

bool DialogPrompter::goOnWithout(const std::vector<std::string>& problems, std::size_t missing, std::size_t reached)
{
    return await([=, this] { return unreachedDialog(parent_, problems, missing, reached); }).has_value();
}

std::optional<std::string> DialogPrompter::await(const MakeDialog& make)
{
    std::unique_lock lock(mutex_);
    answered_ = false;
    QMetaObject::invokeMethod(&courier_, [this, make] {
        if (!stop_.stop_requested()) {
            present(make());
        }
    });
    if (!changed_.wait(lock, stop_, [this] { return answered_; })) {
        QMetaObject::invokeMethod(&courier_, [this] { delete dialog_; });
        return std::nullopt;
    }
    return std::exchange(answer_, std::nullopt);
}

void DialogPrompter::present(QDialog* dialog)
{
    dialog_ = dialog;
    QObject::connect(dialog, &QDialog::finished, &courier_, [this, dialog](int result) {
        const auto* field = dialog->findChild<QLineEdit*>();
        const std::string typed = field != nullptr ? field->text().toStdString() : "";
        answer(result == QDialog::Accepted ? std::optional(typed) : std::nullopt);
    });
    // Not modal: with a question from each of many nodes, Stop must stay within reach.
    dialog->show();
    dialog->activateWindow();
}

void DialogPrompter::answer(std::optional<std::string> text)
{
    const std::scoped_lock lock(mutex_);
    answer_ = std::move(text);
    answered_ = true;
    changed_.notify_one();
}

} // namespace fg
