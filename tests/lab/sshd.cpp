#include "tests/lab/sshd.h"

#include "core/measure/error.h"

#include <fmt/core.h>
#include <pwd.h>

namespace fg::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view serverTemplate = R"({extra}
ListenAddress 127.0.0.1:{port}
HostKey {directory}/host_key
AuthorizedKeysFile {directory}/authorized_keys
PidFile none
StrictModes no
PermitRootLogin yes
PermitUserRC no
DisableForwarding yes
UsePAM {pam}
PasswordAuthentication {password}
KbdInteractiveAuthentication {questions}
SetEnv HOME={directory}/home TMPDIR={directory}/tmp
ForceCommand exec {directory}/login
)";

constexpr std::string_view clientTemplate = R"({extra}
Host node*
    HostName 127.0.0.1
    Port {port}
Host *
    IdentityFile {key}
    IdentityAgent none
    UserKnownHostsFile {knownHosts}
    GlobalKnownHostsFile /dev/null
)";

/// Installing openssh-server would enable a service, so `./run test` only unpacks it.
fs::path sshdProgram()
{
    const fs::path unpacked = fs::path(FEEDGAUGE_BUILD_DIR) / "tools/openssh/usr/sbin/sshd";
    return fs::exists(unpacked) ? unpacked : "/usr/sbin/sshd";
}

bool usesPam(const SshdOptions& options)
{
    return !options.password.empty() || !options.questions.empty();
}

std::string_view yesOrNo(bool value)
{
    return value ? "yes" : "no";
}

std::string pamRules(const SshdOptions& options)
{
    std::string rules = "account required pam_permit.so\nsession required pam_permit.so\n";
    const std::vector<Question> password{{.prompt = "Password: ", .answer = options.password}};
    for (const Question& question : options.questions.empty() ? password : options.questions) {
        rules += fmt::format("auth requisite {} [{}] [{}]\n", binary("pam_question.so").string(), question.prompt,
                             question.answer);
    }
    return rules;
}

} // namespace

void makeKey(const fs::path& file, const std::string& passphrase, const std::string& type)
{
    fs::create_directories(file.parent_path());
    const Outcome made = run({"ssh-keygen", "-q", "-t", type, "-a", "1", "-C", "lab", "-N", passphrase, "-f", file});
    if (made.status != 0) {
        throw Error(fmt::format("cannot make a key: {}Run `./run test` to install OpenSSH's client.", made.errors));
    }
}

std::string Sshd::obstacle()
{
    if (!fs::exists(sshdProgram())) {
        return "there is no sshd: `./run test` fetches one";
    }
    passwd entry{};
    passwd* found = nullptr;
    std::string buffer(4096, '\0');
    ::getpwuid_r(::geteuid(), &entry, buffer.data(), buffer.size(), &found);
    if (found == nullptr || std::string_view(entry.pw_shell).ends_with("/nologin")) {
        return "this account cannot log in";
    }
    ::getpwnam_r("sshd", &entry, buffer.data(), buffer.size(), &found);
    return ::geteuid() == 0 && found == nullptr ? "the account sshd is missing: `./run test` adds it" : "";
}

Sshd::Sshd(const SshdOptions& options)
{
    fs::create_directory(home());
    fs::create_directory(temporary());
    if (::geteuid() == 0) {
        fs::create_directory("/run/sshd");
    }
    makeKey(hostKey());
    writeClientFiles(options);
    writeServerFiles(options);
    server_ = std::make_unique<Process>(command(options),
                                        ProcessOptions{.environment = {{"HOME", home()}, {"TMPDIR", temporary()}}});
    if (!server_->waitFor("Server listening")) {
        throw Error("the lab's sshd did not start: " + log());
    }
}

Sshd::~Sshd()
{
    for (const pid_t pid : descendantsOf(server_->pid())) {
        ::kill(pid, SIGKILL);
    }
    // Agents that were uploaded here have detached themselves, and would linger.
    const std::string inside = directory_.path() / "";
    for (const pid_t pid : processesNaming(inside)) {
        if (readFile(fmt::format("/proc/{}/cmdline", pid)).starts_with(inside)) {
            ::kill(pid, SIGKILL);
        }
    }
}

void Sshd::writeClientFiles(const SshdOptions& options) const
{
    makeKey(clientKey(), options.passphrase);
    const std::string entry = fmt::format("[127.0.0.1]:{} {}", port(), readFile(hostKey() += ".pub"));
    writeFile(knownHosts(), options.known ? entry : "");
    writeFile(config(),
              fmt::format(clientTemplate, fmt::arg("extra", options.clientConfig), fmt::arg("port", port()),
                          fmt::arg("key", clientKey().string()), fmt::arg("knownHosts", knownHosts().string())));
}

void Sshd::writeServerFiles(const SshdOptions& options) const
{
    writeFile(directory_ / "authorized_keys", options.acceptKey ? readFile(clientKey() += ".pub") : "");
    writeScript(directory_ / "login",
                fmt::format("cd\n{}\nexec {} -c \"$SSH_ORIGINAL_COMMAND\"", options.loginScript, options.shell));
    writeFile(directory_ / "pam/sshd", pamRules(options));
    writeFile(directory_ / "sshd_config",
              fmt::format(serverTemplate, fmt::arg("extra", options.serverConfig), fmt::arg("port", port()),
                          fmt::arg("directory", directory_.path().string()), fmt::arg("pam", yesOrNo(usesPam(options))),
                          fmt::arg("password", yesOrNo(!options.password.empty())),
                          fmt::arg("questions", yesOrNo(!options.questions.empty()))));
}

std::vector<std::string> Sshd::command(const SshdOptions& options) const
{
    std::vector<std::string> words{sshdProgram(), "-D", "-e", "-f", directory_ / "sshd_config"};
    if (usesPam(options) || !options.mounts.empty()) {
        const std::string script =
            fmt::format("mount --bind {} /etc/pam.d\n{}\nexec \"$@\"", (directory_ / "pam").string(), options.mounts);
        words.insert(words.begin(), {"unshare", "--mount", "--propagation", "private", "sh", "-ec", script, "sh"});
    }
    return words;
}

std::string Sshd::log() const
{
    return server_->errors();
}

void Sshd::signalConnections(int number) const
{
    for (const pid_t pid : descendantsOf(server_->pid())) {
        if (readFile(fmt::format("/proc/{}/comm", pid)).starts_with("sshd")) {
            ::kill(pid, number);
        }
    }
}

} // namespace fg::lab
