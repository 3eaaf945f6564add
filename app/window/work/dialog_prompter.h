#pragma once

#include "core/remote/prompter.h"

#include <QDialog>
#include <QPointer>

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <vector>

namespace fg {

/// Asks a login's questions in dialogs. It is made and destroyed on the window's thread, and asked from others.
/// Once `stop` is requested, every question is declined and its dialog goes.
class DialogPrompter : public Prompter {
public:
    DialogPrompter(QWidget& parent, std::stop_token stop);

    bool trustHostKey(const std::string& host, const std::string& keyType, const std::string& fingerprint) override;
    std::optional<std::string> ask(const std::string& question, bool showAnswer) override;
    /// As Conduct has it.
    bool goOnWithout(const std::vector<std::string>& problems, std::size_t missing, std::size_t reached);

private:
    using MakeDialog = std::function<QDialog*()>;

    /// What was typed into the dialog, if it was accepted.
    std::optional<std::string> await(const MakeDialog& make);
    void present(QDialog* dialog);
    void answer(std::optional<std::string> text);

    QWidget* parent_;
    std::stop_token stop_;
    /// Lives on the window's thread, and carries calls there.
    QObject courier_;
    QPointer<QDialog> dialog_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    bool answered_ = false;
    std::optional<std::string> answer_;
};

} // namespace fg
