#include "core/remote/ssh_login.h"

#include "core/measure/immovable.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <libssh/callbacks.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

namespace fg::remote {
namespace {

std::string textOrEmpty(const char* text)
{
    return text == nullptr ? "" : text;
}

/// Zero for a key that can be read, and for one that is not there, as most of OpenSSH's defaults are not.
int errorInReading(const std::string& file)
{
    if (::access(file.c_str(), R_OK) != 0) {
        return errno == ENOENT || errno == ENOTDIR ? 0 : errno;
    }
    std::error_code ignored;
    return std::filesystem::is_directory(file, ignored) ? EISDIR : 0;
}

class Login : Immovable {
public:
    Login(const SshSession& session, Credentials& credentials, Credentials::Scope scope)
        : session_(&session), credentials_(&credentials), scope_(scope)
    {
        ssh_set_callbacks(session_->get(), &callbacks_);
    }
    ~Login() { clearCallbacks(session_->get()); }

    void run();

private:
    struct Method {
        unsigned flag;
        void (Login::*attempt)();
    };

    void tryKeys();
    void tryQuestions();
    void tryPassword();
    void answerRound(const Credentials::Answerer& answer);
    /// Notes a call's result, and says whether the server took what was sent.
    bool taken(int result);
    [[nodiscard]] std::string refusal() const;
    static int onPassphrase(const char* prompt, char* buffer, std::size_t size, int echo, int verify, void* self);

    const SshSession* session_;
    Credentials* credentials_;
    Credentials::Scope scope_;
    ssh_callbacks_struct callbacks_{
        .size = sizeof(ssh_callbacks_struct), .userdata = this, .auth_function = onPassphrase};
    bool loggedIn_ = false;
    /// A key that might have served, had we had its passphrase.
    std::string lockedKey_;
};

void Login::run()
{
    std::vector<Method> untried{{.flag = SSH_AUTH_METHOD_PUBLICKEY, .attempt = &Login::tryKeys},
                                {.flag = SSH_AUTH_METHOD_INTERACTIVE, .attempt = &Login::tryQuestions},
                                {.flag = SSH_AUTH_METHOD_PASSWORD, .attempt = &Login::tryPassword}};
    taken(session_->complete([this] { return ssh_userauth_none(session_->get(), nullptr); }));
    while (!loggedIn_) {
        const unsigned offered = ssh_userauth_list(session_->get(), nullptr);
        const auto method = std::ranges::find_if(untried, [&](const Method& one) { return (one.flag & offered) != 0; });
        if (method == untried.end()) {
            throw Error(refusal());
        }
        (this->*method->attempt)();
        untried.erase(method);
    }
}

bool Login::taken(int result)
{
    if (result == SSH_AUTH_AGAIN) {
        throw Error(fmt::format("the server stopped answering during the login. Try `{}`.", session_->commandToTry()));
    }
    if (result == SSH_AUTH_ERROR && session_->failure().find("Too many authentication") != std::string::npos) {
        throw Error("the server ended the login after too many keys or answers that it refused. In the ssh config, "
                    "name the right key with IdentityFile, and set IdentitiesOnly yes.");
    }
    if (result == SSH_AUTH_ERROR) {
        throw Error(fmt::format("the login broke off: {}. Try `{}`.", session_->failure(), session_->commandToTry()));
    }
    loggedIn_ = result == SSH_AUTH_SUCCESS;
    return loggedIn_ || result == SSH_AUTH_PARTIAL;
}

void Login::tryKeys()
{
    const auto offerKeys = [this] { return ssh_userauth_publickey_auto(session_->get(), nullptr, nullptr); };
    int result = session_->complete(offerKeys);
    // libssh writes a key's missing .pub file, which another thread can then find half written.
    if (result == SSH_AUTH_ERROR && session_->failure().starts_with("Failed to import public key")) {
        std::this_thread::sleep_for(stopCheck);
        result = session_->complete(offerKeys);
    }
    taken(result);
}

int Login::onPassphrase(const char* /*prompt*/, char* buffer, std::size_t size, int /*echo*/, int /*verify*/,
                        void* self)
try {
    auto& login = *static_cast<Login*>(self);
    char* name = nullptr;
    ssh_userauth_publickey_auto_get_current_identity(login.session_->get(), &name);
    const std::string file = textOrEmpty(name);
    ssh_string_free_char(name);
    const std::optional<std::string> passphrase =
        login.credentials_->passphrase(file, [&](const std::string& typed) { return opensKey(file, typed); });
    if (!passphrase || passphrase->size() >= size) {
        login.lockedKey_ = file;
        return SSH_ERROR;
    }
    std::copy_n(passphrase->c_str(), passphrase->size() + 1, buffer);
    return SSH_OK;
} catch (const std::exception&) {
    // Nothing may be thrown through libssh.
    return SSH_ERROR;
}

void Login::answerRound(const Credentials::Answerer& answer)
{
    ssh_session session = session_->get();
    std::string heading(trim(textOrEmpty(ssh_userauth_kbdint_getname(session)) + '\n' +
                             textOrEmpty(ssh_userauth_kbdint_getinstruction(session))));
    for (int at = 0; at < ssh_userauth_kbdint_getnprompts(session); ++at) {
        char echo = 0;
        const std::string prompt = textOrEmpty(ssh_userauth_kbdint_getprompt(session, at, &echo));
        const std::string reply = answer(fmt::format("{}\n{}", std::exchange(heading, ""), prompt), echo != 0);
        ssh_userauth_kbdint_setanswer(session, at, reply.c_str());
    }
}

void Login::tryQuestions()
{
    constexpr int mostRounds = 32;
    const auto proceed = [this] { return ssh_userauth_kbdint(session_->get(), nullptr, nullptr); };
    credentials_->answerServer(session_->option(SSH_OPTIONS_USER), session_->host(), scope_, [&](const auto& answer) {
        int result = session_->complete(proceed);
        for (int round = 0; result == SSH_AUTH_INFO; ++round) {
            if (round == mostRounds) {
                throw Error(fmt::format("the server's questions do not end. Try `{}`.", session_->commandToTry()));
            }
            answerRound(answer);
            result = session_->complete(proceed);
        }
        return taken(result);
    });
}

void Login::tryPassword()
{
    credentials_->answerServer(
        session_->option(SSH_OPTIONS_USER), session_->host(), scope_, [this](const auto& answer) {
            const std::string password = answer("Password:", false);
            return taken(
                session_->complete([&] { return ssh_userauth_password(session_->get(), nullptr, password.c_str()); }));
        });
}

std::string Login::refusal() const
{
    if (!lockedKey_.empty()) {
        return fmt::format("the key {0} needs its passphrase, {1}. Load it with `ssh-add {0}`.", lockedKey_,
                           credentials_->canAsk() ? "which was not given" : "and nobody can be asked");
    }
    for (const std::string& file : session_->route().keyFiles) {
        if (const int error = errorInReading(file); error != 0) {
            return fmt::format("cannot read the key {}: {}. The server took no other for the user {}. Check the "
                               "file's owner and mode, or correct IdentityFile in the ssh config.",
                               file, systemMessage(error), session_->option(SSH_OPTIONS_USER));
        }
    }
    return fmt::format("the server refused every key for the user {}. Add yours with ssh-copy-id, or set User and "
                       "IdentityFile in the ssh config; `{} -v` shows more.",
                       session_->option(SSH_OPTIONS_USER), session_->commandToTry());
}

} // namespace

void logIn(const SshSession& session, Credentials& credentials, Credentials::Scope scope)
{
    Login(session, credentials, scope).run();
}

} // namespace fg::remote
