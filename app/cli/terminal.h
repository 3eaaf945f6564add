#pragma once

#include "app/cli/commands.h"
#include "app/cli/interrupts.h"
#include "core/conduct/conduct.h"

#include <mutex>

namespace fg {

/// The user's terminal during long work: a progress line, login prompts and Ctrl-C. Make it before any thread.
class Terminal final : public Prompter {
public:
    Terminal();
    ~Terminal() override;

    Conduct conduct();
    /// For a plan's work, which is refused if the plan has commands and they are not allowed.
    Conduct conductFor(const Plan& plan, const Arguments& arguments);
    /// The nodes that the work went on without.
    [[nodiscard]] std::size_t skipped() const { return skipped_; }

    bool trustHostKey(const std::string& host, const std::string& keyType, const std::string& fingerprint) override;
    std::optional<std::string> ask(const std::string& question, bool showAnswer) override;

private:
    void show(const Status& status);
    void showCue(const Status& status);
    void tell(const RunOutcome& outcome);
    void say(const std::string& text);
    bool agrees(const std::string& question);
    bool goOnWithout(const std::vector<std::string>& problems, std::size_t missing, std::size_t reached, bool decided);
    void clearLine();
    [[nodiscard]] std::optional<std::string> readLine() const;

    Interrupts interrupts_;
    /// Held for as long as a question is open, so that progress does not write over it.
    std::mutex mutex_;
    bool interactive_;
    bool lineShown_ = false;
    std::string lastLogged_;
    Duration loggedAt_{};
    std::string lastCue_;
    std::size_t skipped_ = 0;
};

} // namespace fg
