#pragma once

#include "core/remote/prompter.h"

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>

namespace fg::remote {

/// What the user has answered while a fleet connects, so that a thousand nodes do not mean a thousand prompts. It is
/// kept in memory only. Any thread may call, and they take turns.
class Credentials {
public:
    /// Gives the answer to a server's question. Throws Error if there is none.
    using Answerer = std::function<std::string(const std::string& question, bool showAnswer)>;

    /// Where else a password may be sent. A bastion's never goes to the nodes, which may be someone else's.
    enum class Scope : std::uint8_t { Nodes, ThisHost };

    Credentials(Prompter* prompter, std::stop_token stop);

    [[nodiscard]] bool canAsk() const { return prompter_ != nullptr; }

    bool trustHostKey(const std::string& host, const std::string& keyType, const std::string& fingerprint);

    /// The passphrase that `opens` the key in `file`, if the user gives it.
    std::optional<std::string> passphrase(const std::string& file,
                                          const std::function<bool(const std::string&)>& opens);

    /// Repeats `attempt`, which says whether the server took the answers, until it does, or refuses
    /// without a question. Throws Error once the user has declined or was wrong three times, here or on another node.
    void answerServer(const std::string& user, const std::string& host, Scope scope,
                      const std::function<bool(const Answerer&)>& attempt);

private:
    struct Account {
        /// The last one that a server took.
        std::optional<std::string> password;
        bool passwordIsReusable = true;
        /// Why nothing more is sent for this user.
        std::string givenUp;
    };
    /// What one attempt sent.
    struct Answers {
        std::optional<std::string> password;
        int typed = 0;
        int reused = 0;
    };
    std::optional<std::string> ask(const std::string& question, bool showAnswer);
    std::string answer(Account& account, Answers& sent, const std::string& label, const std::string& question,
                       bool showAnswer);

    Prompter* prompter_;
    std::stop_token stop_;
    std::mutex mutex_;
    std::map<std::string, std::optional<std::string>> passphrases_;
    std::map<std::string, Account> accounts_;
};

} // namespace fg::remote
