#include "core/remote/credentials.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg::remote {
namespace {

constexpr int tries = 3;

/// Whether the answer will be the same on the next node. Anything in doubt may be a one-time code.
bool asksForPassword(std::string_view question)
{
    const std::string prompt = lowerCase(split(trim(question), '\n').back());
    const auto has = [&](std::string_view word) { return prompt.find(word) != std::string::npos; };
    constexpr std::array doubts{"one-time", "one time", "otp", "oath", "code", "token", "factor", "yubi", "new "};
    return has("password") && std::ranges::none_of(doubts, has);
}

} // namespace

Credentials::Credentials(Prompter* prompter, std::stop_token stop) : prompter_(prompter), stop_(std::move(stop)) {}

std::optional<std::string> Credentials::ask(const std::string& question, bool showAnswer)
{
    return canAsk() && !stop_.stop_requested() ? prompter_->ask(question, showAnswer) : std::nullopt;
}

bool Credentials::trustHostKey(const std::string& host, const std::string& keyType, const std::string& fingerprint)
{
    const std::scoped_lock lock(mutex_);
    return canAsk() && !stop_.stop_requested() && prompter_->trustHostKey(host, keyType, fingerprint);
}

std::optional<std::string> Credentials::passphrase(const std::string& file,
                                                   const std::function<bool(const std::string&)>& opens)
{
    const std::scoped_lock lock(mutex_);
    const auto [entry, isNew] = passphrases_.try_emplace(file);
    for (int attempt = 0; isNew && attempt < tries; ++attempt) {
        const std::optional<std::string> typed =
            ask(fmt::format("{}Passphrase for {}:", attempt > 0 ? "That was wrong. " : "", file), false);
        if (!typed || opens(*typed)) {
            entry->second = typed;
            break;
        }
    }
    return entry->second;
}

std::string Credentials::answer(Account& account, Answers& sent, const std::string& label, const std::string& question,
                                bool showAnswer)
{
    // A second question about a password, as when it has expired, wants another answer than the first.
    const bool isPassword = !showAnswer && !sent.password && asksForPassword(question);
    if (isPassword && account.password) {
        ++sent.reused;
        sent.password = account.password;
        return *account.password;
    }
    if (!canAsk()) {
        throw Error(fmt::format("the server asks {}, and nobody can be asked. Run in a terminal, or set up a key "
                                "with ssh-copy-id.",
                                quote(trim(question))));
    }
    const std::optional<std::string> typed = ask(fmt::format("{} {}", label, trim(printable(question))), showAnswer);
    if (!typed) {
        account.givenUp = "the login was declined at the prompt. Answer it, or set up a key with ssh-copy-id.";
        throw Error(account.givenUp);
    }
    ++sent.typed;
    if (isPassword) {
        sent.password = typed;
    }
    return *typed;
}

void Credentials::answerServer(const std::string& user, const std::string& host, Scope scope,
                               const std::function<bool(const Answerer&)>& attempt)
{
    // Held until the server has judged, so that a wrong password goes to one node, and cannot lock the account.
    const std::scoped_lock lock(mutex_);
    const std::string login = fmt::format("{}@{}", user, split(host, '@').back());
    Account& account = accounts_[scope == Scope::Nodes ? user : login];
    for (int wrong = 0; account.givenUp.empty();) {
        const std::string label = fmt::format("{}({})", wrong > 0 ? "That was refused. " : "", login);
        Answers sent;
        if (attempt(
                [&](const std::string& question, bool show) { return answer(account, sent, label, question, show); })) {
            if (sent.password && account.passwordIsReusable) {
                account.password = sent.password;
            }
            return;
        }
        if (sent.typed + sent.reused == 0) {
            return;
        }
        account.password.reset();
        if (sent.typed == 0) {
            // Good on one node and bad on the next: nodes differ, or it holds a one-time code.
            account.passwordIsReusable = false;
        } else if (++wrong == tries) {
            account.givenUp = fmt::format("the password or code for {} was refused {} times, so no more were sent. "
                                          "Check it, and the user's name.",
                                          login, tries);
        }
    }
    throw Error(account.givenUp);
}

} // namespace fg::remote
