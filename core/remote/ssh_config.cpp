#include "core/remote/ssh_config.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/remote/child.h"

#include <fmt/core.h>
#include <pwd.h>

#include <algorithm>
#include <array>
#include <map>

namespace fg::remote {
namespace {

namespace fs = std::filesystem;

/// By name in lower case. Only identityfile has several values.
using Settings = std::multimap<std::string, std::string, std::less<>>;

constexpr std::string_view configAdvice = "Correct it, or give the plan an ssh config of its own.";

[[noreturn]] void refuseName(std::string_view name)
{
    throw Error(fmt::format("{} is not a host name. Give HOST or USER@HOST, with letters, digits, dots and hyphens; a "
                            "port goes in the ssh config.",
                            quote(name)));
}

/// A ProxyCommand or `Match exec` in the ssh config puts these names into a shell command.
bool isPlainName(std::string_view name)
{
    const auto isPlain = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
               std::string_view("._-@:").find(letter) != std::string_view::npos;
    };
    return !name.empty() && name.front() != '-' && std::ranges::all_of(name, isPlain);
}

void setHost(ssh_session session, const std::string& name)
{
    if (ssh_options_set(session, SSH_OPTIONS_HOST, name.c_str()) != SSH_OK) {
        refuseName(name);
    }
}

/// HOME, if it is not the account's home, which is the only one that libssh and OpenSSH look in.
std::optional<fs::path> movedHome()
{
    const char* home = ::secure_getenv("HOME");
    passwd entry{};
    passwd* account = nullptr;
    std::string buffer(16 * kib, '\0');
    ::getpwuid_r(::getuid(), &entry, buffer.data(), buffer.size(), &account);
    if (home == nullptr || *home == '\0' || (account != nullptr && std::string_view(account->pw_dir) == home)) {
        return std::nullopt;
    }
    return home;
}

/// libssh expands % in the paths that it is given.
std::string literal(const fs::path& path)
{
    return replaceAll(path.string(), "%", "%%");
}

std::vector<std::string> opensshFor(const Hop& hop, const std::optional<fs::path>& config)
{
    std::vector<std::string> words{"ssh"};
    if (config) {
        words.insert(words.end(), {"-F", *config});
    }
    if (!hop.jumps.empty()) {
        words.insert(words.end(), {"-J", hop.jumps});
    }
    if (!hop.port.empty()) {
        words.insert(words.end(), {"-p", hop.port});
    }
    return words;
}

/// None if OpenSSH is not installed.
std::optional<Settings> askOpenssh(const std::string& host, std::vector<std::string> command, const Deadline& deadline)
{
    command.insert(command.end(), {"-G", "-T", "--", host});
    std::unique_ptr<Transport> ssh;
    try {
        ssh = startProcess(std::move(command));
    } catch (const Error&) {
        return std::nullopt;
    }
    std::string output;
    while (ssh->read(output) == StreamState::Open && awaitTransport(*ssh, deadline)) {
    }
    Settings settings;
    for (const std::string_view line : split(output, '\n')) {
        settings.emplace(line.substr(0, line.find(' ')), line.substr(line.find(' ') + 1));
    }
    if (!settings.contains("hostname")) {
        throw Error(
            fmt::format("`ssh -G` cannot use the ssh config.{} {}", lastWords(ssh->takeErrors()), configAdvice));
    }
    return settings;
}

std::string valueOf(const Settings& settings, std::string_view name)
{
    const auto found = settings.find(name);
    return found == settings.end() ? "" : found->second;
}

/// libssh takes one file of each kind.
std::string firstPath(const std::string& paths)
{
    const std::string first = paths.substr(0, std::min(paths.find(" /"), paths.find(" ~")));
    return first.empty() || first == "none" ? "/dev/null" : first;
}

std::string withHome(const std::string& file)
{
    const char* home = ::secure_getenv("HOME");
    return file.starts_with("~/") && home != nullptr ? home + file.substr(1) : file;
}

/// Whether the key can be used with no passphrase, and so with no ssh-agent.
bool isOpenKey(const std::string& file)
{
    return opensKey(withHome(file), "");
}

/// Each key that is offered in vain counts towards the server's MaxAuthTries.
void addKeys(ssh_session session, const Settings& settings)
{
    constexpr std::array triedAnyway{"~/.ssh/id_ed25519", "~/.ssh/id_ecdsa", "~/.ssh/id_rsa", "~/.ssh/id_dsa"};
    bool needsAgent = valueOf(settings, "identitiesonly") != "yes";
    // libssh puts each before those that it has.
    for (auto [first, last] = settings.equal_range("identityfile"); last != first;) {
        const std::string& file = (--last)->second;
        needsAgent = needsAgent || !isOpenKey(file);
        if (std::ranges::find(triedAnyway, file) == triedAnyway.end()) {
            ssh_options_set(session, SSH_OPTIONS_ADD_IDENTITY, file.c_str());
        }
    }
    const std::string agent = needsAgent ? valueOf(settings, "identityagent") : "none";
    if (!agent.empty() && agent != "SSH_AUTH_SOCK") {
        ssh_options_set(session, SSH_OPTIONS_IDENTITY_AGENT, agent == "none" ? "/dev/null" : agent.c_str());
    }
}

std::vector<std::string> throughShell(const std::string& command, const Route& route, std::string_view host,
                                      const std::string& user)
{
    // Doubled signs are set aside first, so that "%%h" gives "%h".
    std::string expanded = replaceAll(command, "%%", "\n");
    expanded = replaceAll(expanded, "%h", route.address);
    expanded = replaceAll(expanded, "%n", split(host, '@').back());
    expanded = replaceAll(expanded, "%p", std::to_string(route.port));
    expanded = replaceAll(expanded, "%r", user.empty() ? "$(id -un)" : user);
    return {"/bin/sh", "-c", replaceAll(expanded, "\n", "%")};
}

NewKeys policyNamed(std::string_view name)
{
    if (name == "false" || name == "accept-new") {
        return NewKeys::Accept;
    }
    return name == "true" ? NewKeys::Refuse : NewKeys::Ask;
}

Route applySettings(ssh_session session, const std::string& host, const Settings& settings)
{
    Route route{.address = valueOf(settings, "hostname"),
                .port = static_cast<unsigned>(parseCount(valueOf(settings, "port"))),
                .newKeys = policyNamed(valueOf(settings, "stricthostkeychecking"))};
    const std::string user = valueOf(settings, "user");
    if (settings.contains("proxyjump")) {
        route.bastion = lastHopOf(valueOf(settings, "proxyjump"));
    } else if (settings.contains("proxycommand")) {
        route.proxy = throughShell(valueOf(settings, "proxycommand"), route, host, user);
    }

    // The session is handed a socket, so its host and port serve only to find the key in known_hosts.
    const std::string alias = valueOf(settings, "hostkeyalias");
    const unsigned port = alias.empty() ? route.port : 22;
    const bool readConfig = false;
    setHost(session, alias.empty() ? route.address : alias);
    ssh_options_set(session, SSH_OPTIONS_PORT, &port);
    ssh_options_set(session, SSH_OPTIONS_USER, user.c_str());
    ssh_options_set(session, SSH_OPTIONS_KNOWNHOSTS, firstPath(valueOf(settings, "userknownhostsfile")).c_str());
    ssh_options_set(session, SSH_OPTIONS_GLOBAL_KNOWNHOSTS,
                    firstPath(valueOf(settings, "globalknownhostsfile")).c_str());
    ssh_options_set(session, SSH_OPTIONS_PROCESS_CONFIG, &readConfig);
    addKeys(session, settings);
    for (auto [key, last] = settings.equal_range("identityfile"); key != last; ++key) {
        route.keyFiles.push_back(withHome(key->second));
    }
    return route;
}

Route readWithLibssh(ssh_session session, const std::string& host, const std::optional<fs::path>& config)
{
    setHost(session, host);
    if (ssh_options_parse_config(session, config ? literal(*config).c_str() : nullptr) != SSH_OK) {
        throw Error(fmt::format("cannot use the ssh config: {}. {}", failureOf(session), configAdvice));
    }
    // With "StrictHostKeyChecking no", libssh would call even a changed key good.
    const int strict = 1;
    ssh_options_set(session, SSH_OPTIONS_STRICTHOSTKEYCHECK, &strict);
    Route route{.address = optionOf(session, SSH_OPTIONS_HOST)};
    ssh_options_get_port(session, &route.port);
    if (const std::string command = optionOf(session, SSH_OPTIONS_PROXYCOMMAND); !command.empty()) {
        route.proxy = throughShell(command, route, host, optionOf(session, SSH_OPTIONS_USER));
    }
    return route;
}

} // namespace

Hop lastHopOf(std::string_view jumps)
{
    Hop hop;
    if (const std::size_t comma = jumps.rfind(','); comma != std::string_view::npos) {
        hop.jumps = jumps.substr(0, comma);
        jumps.remove_prefix(comma + 1);
    }
    if (constexpr std::string_view scheme = "ssh://"; jumps.starts_with(scheme)) {
        jumps.remove_prefix(scheme.size());
        jumps.remove_suffix(jumps.ends_with('/') ? 1 : 0);
    }
    // An IPv6 address is in brackets.
    if (const std::size_t at = jumps.find_last_of(":]@"); at != std::string_view::npos && jumps[at] == ':') {
        hop.port = jumps.substr(at + 1);
        jumps = jumps.substr(0, at);
    }
    hop.host = replaceAll(replaceAll(jumps, "[", ""), "]", "");
    return hop;
}

Route applySshConfig(ssh_session session, const Hop& hop, std::optional<fs::path> config, const Deadline& deadline)
{
    const std::string& host = hop.host;
    if (!isPlainName(host)) {
        refuseName(host);
    }
    if (const std::optional<fs::path> home = movedHome()) {
        ssh_options_set(session, SSH_OPTIONS_SSH_DIR, literal(*home / ".ssh").c_str());
        if (std::error_code ignored; !config && fs::exists(*home / ".ssh/config", ignored)) {
            config = *home / ".ssh/config";
        }
    }
    const std::vector<std::string> openssh = opensshFor(hop, config);
    const std::optional<Settings> settings = askOpenssh(host, openssh, deadline);
    Route route = settings ? applySettings(session, host, *settings) : readWithLibssh(session, host, config);
    route.commandToTry = join(openssh, " ") + ' ' + host;
    return route;
}

bool opensKey(const std::string& file, const std::string& passphrase)
{
    ssh_key key = nullptr;
    const int result = ssh_pki_import_privkey_file(file.c_str(), passphrase.c_str(), nullptr, nullptr, &key);
    ssh_key_free(key);
    return result == SSH_OK;
}

std::string optionOf(ssh_session session, ssh_options_e which)
{
    char* value = nullptr;
    ssh_options_get(session, which, &value);
    const std::unique_ptr<char, void (*)(char*)> owner(value, ssh_string_free_char);
    return value == nullptr ? "" : value;
}

std::string failureOf(ssh_session session)
{
    return replaceAll(printable(trim(ssh_get_error(session)), 300), "\n", " ");
}

} // namespace fg::remote
