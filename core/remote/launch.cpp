#include "core/remote/launch.h"

#include "core/measure/error.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/wire/frames.h"

#include <fmt/core.h>

namespace fg::remote {
namespace {

constexpr std::string_view marker = "\nfeedgauge-launch: ";

// The shell reads this from the stream that later carries the upload and the frames. It reads all of a group in braces
// before it runs any, and we send no more until asked, so it never takes those for commands.
constexpr std::string_view script = R"sh(
say() { printf '\nfeedgauge-launch: %s\n' "$*"; }
is_private() { [ -O "$1" ] && case $(ls -ld "$1") in drwx--[-S]---*) ;; *) false ;; esac; }
is_whole() { [ -f "$1" ] && [ ! -L "$1" ] && [ -O "$1" ] && [ $(wc -c <"$1") -eq "$size" ]; }
runs() {
    said=$("$1" --version 2>&1 </dev/null) && case $said in feedgauge-agent*) return ;; esac
    echo "the agent does not run there${said:+ - ${said##*: }}"
    false
}
is_usable() { is_whole "$1" && runs "$1" >/dev/null; }

# Another node that shares the folder may make it first.
ensure() { [ -d "$1" ] || mkdir -m 700 "$1" || [ -d "$1" ]; }
make_folder() {
    [ "$1" != "$HOME/.cache/feedgauge" ] || ensure "$HOME/.cache" || return
    [ ! -L "$1" ] || { echo 'it is a link'; return 1; }
    ensure "$1" || return
    [ -O "$1" ] || { echo 'it belongs to another user'; return 1; }
    is_private "$1" || { chmod 700 "$1" && is_private "$1"; } || { echo 'it is open to other users'; return 1; }
}
receive() {
    true >"$1" || return
    say upload >&3
    # The second cat takes what a full disk left unread.
    head -c "$size" | { cat >"$1"; cat >/dev/null; }
    is_whole "$1" || { echo 'the copy is incomplete'; return 1; }
    chmod 700 "$1" && runs "$1"
}
# Nodes that share a home upload side by side. The first copy stays: on NFS, replacing it would kill its agent.
publish() { ln "$1" "$2" 2>/dev/null || is_usable "$2" || mv -f "$1" "$2"; }
install_in() {
    make_folder "$1" || return
    part=$1/$name.part-$token
    receive "$part" && publish "$part" "$1/$name"
    status=$?
    rm -f "$part" 2>/dev/null
    return $status
}
remove_all() {
    for folder; do
        is_private "$folder" && rm -f "$folder"/feedgauge-agent-* && { rmdir "$folder" || [ ! -d "$folder" ] || {
            # NFS keeps a file until the agent that runs from it has gone.
            sleep 1; rmdir "$folder"; }; }
    done 2>/dev/null
}
start() {
    say start
    [ -n "$remove$stay" ] || exec "$folder/$name" relay "$session" 3>&-
    "$folder/$name" relay "$session" 3>&-
    [ -z "$remove" ] || remove_all "$@"
    exec </dev/null >/dev/null 2>&1 3>&-
    while [ -n "$stay" ] && grep -q "@feedgauge-.*$session" /proc/net/unix; do sleep 1; done
    exit
}

exec 3>&1
[ -z "$machine" ] || [ "$(uname -sm)" = "$machine" ] || { say machine "$(uname -sm)"; exit; }
own=feedgauge-$(id -u)
set -- "$HOME/.cache/feedgauge" "${TMPDIR:-/tmp}/$own" "/var/tmp/$own" "/dev/shm/$own"
for folder; do
    is_private "$folder" && is_usable "$folder/$name" && start "$@"
done
for folder; do
    problem=$(install_in "$folder" 2>&1) && start "$@"
    say unfit "$folder ($(printf '%s\n' "$problem" | sed 's/.*: //;q'))"
done
say nowhere
exit
)sh";

std::string scriptFor(const AgentImage& agent, const std::string& session, bool removeAfter, bool stay)
{
    return fmt::format("{{\nname={} size={} machine='{}' session={} token={:x} remove={} stay={}{}}}\n", agent.name,
                       agent.bytes.size(), agent.machine, session, randomWord(), removeAfter ? "yes" : "",
                       stay ? "yes" : "", script);
}

/// Sends bytes to the shell, and picks the script's lines out of whatever else the login prints.
class Dialogue {
public:
    Dialogue(Transport& shell, Deadline deadline, Launched launched = {})
        : shell_(&shell), deadline_(std::move(deadline)), launched_(std::move(launched))
    {
    }

    /// Sends all of `bytes` while it waits for the next line.
    std::string exchange(std::string_view bytes)
    {
        deadline_.renew();
        for (;;) {
            if (const std::size_t sent = shell_->write(bytes); sent > 0) {
                bytes.remove_prefix(sent);
                deadline_.renew();
            }
            const StreamState state = shell_->read(unread_);
            if (std::optional<std::string> line = takeLine()) {
                return *line;
            }
            awaitMore(state);
        }
    }

    std::string rest() { return std::move(unread_); }

private:
    std::optional<std::string> takeLine()
    {
        const std::size_t start = unread_.find(marker);
        const std::size_t end = start == std::string::npos ? start : unread_.find('\n', start + 1);
        if (end == std::string::npos) {
            return std::nullopt;
        }
        const std::string line = unread_.substr(start + marker.size(), end - start - marker.size());
        unread_.erase(0, end + 1);
        return printable(line, 300);
    }

    void awaitMore(StreamState state)
    {
        if (unread_.size() > wire::mostChatter) {
            fail("printed more than 1 MiB");
        }
        if (state != StreamState::Open) {
            fail("ended before the agent could start");
        }
        if (!awaitTransport(*shell_, deadline_)) {
            fail("did not start the agent within " + spell(deadline_.allowed));
        }
    }

    [[noreturn]] void fail(std::string_view cause)
    {
        const std::string said = unread_ + shell_->takeErrors();
        if (launched_.explain) {
            throw Error(launched_.explain(cause, said));
        }
        throw Error(
            fmt::format("the login {}.{} Check that the account can run commands over SSH, and that its login scripts "
                        "end without reading input.",
                        cause, lastWords(said)));
    }

    Transport* shell_;
    Deadline deadline_;
    Launched launched_;
    std::string unread_;
};

} // namespace

std::string shellWord(std::string_view text)
{
    return fmt::format("'{}'", replaceAll(text, "'", "'\\''"));
}

void handOver(Transport& shell, std::string_view line, Deadline deadline)
{
    // In a shell of its own, a line with an open quote is an error, and does not wait for more.
    Dialogue(shell, std::move(deadline))
        .exchange(fmt::format("{{ printf %s {}; exec /bin/sh -c {}; }}\n", shellWord(fmt::format("{}over\n", marker)),
                              shellWord(line)));
}

std::string launchAgent(Transport& shell, const AgentImage& agent, const std::string& session, bool removeAfter,
                        Deadline deadline, const Launched& launched)
{
    // Each of the four places takes at most two lines.
    constexpr int mostLines = 9;
    Dialogue dialogue(shell, std::move(deadline), launched);
    std::vector<std::string> unfit;
    std::string line = dialogue.exchange(scriptFor(agent, session, removeAfter, launched.outlastsRelay));
    for (int count = 0; count < mostLines && line != "nowhere"; ++count) {
        const std::string detail = line.substr(line.find(' ') + 1);
        if (line == "start") {
            return dialogue.rest();
        }
        if (line.starts_with("machine ")) {
            throw Error(fmt::format("the node is {}, and the agent is built for {}. Use a feedgauge that is built for "
                                    "the node.",
                                    detail, agent.machine));
        }
        if (line.starts_with("unfit ")) {
            unfit.push_back(detail);
        }
        line = dialogue.exchange(line == "upload" ? agent.bytes : std::string_view());
    }
    throw Error(fmt::format("there is no place for the agent: {}. Make one of these writable and executable, or have "
                            "the login set TMPDIR to a folder that is.",
                            join(unfit, ", ")));
}

} // namespace fg::remote
