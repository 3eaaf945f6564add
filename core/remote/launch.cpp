#include "core/remote/launch.h"

#include "core/measure/error.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/remote/misfit.h"
#include "core/wire/frames.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::remote {
namespace {

constexpr std::string_view marker = "\nfeedgauge-launch: ";

// Whether a node can run the agent at all. Only the dynamic one has a loader.
constexpr std::string_view checks = R"sh(
image=0
say() { word=$1; shift; printf '\nfeedgauge-launch: %s\n' "$word $image $*"; }
libc() { getconf GNU_LIBC_VERSION 2>/dev/null || { ls /lib/ld-musl-* >/dev/null 2>&1 && echo musl; }; }
has_loader() { [ -z "$loader" ] || [ -e "$loader" ] || { say no-loader "$(libc)"; exit; }; }
lacks() { say lacks "$(libc);${1#lacks }"; exit; }
runs() {
    said=$("$1" --version 2>&1 </dev/null) && case $said in feedgauge-agent* | *feedgauge-agent,*) return ;; esac
    case $said in
    *GLIBC_*) echo lacks GLIBC_ ;;
    *'loading shared librar'* | *'Error relocating'*) printf 'lacks %s\n' "${said#*: }" ;;
    *) echo "the agent does not run there${said:+ - ${said##*: }}" ;;
    esac
    false
}
)sh";

// The shell reads this from the stream that later carries the upload and the frames. It reads all of a group in braces
// before it runs any, and we send no more until asked, so it never takes those for commands.
constexpr std::string_view script = R"sh(
is_private() { [ -O "$1" ] && case $(ls -ld "$1") in drwx--[-S]---*) ;; *) false ;; esac; }
# Whoever can write in the folder above could swap ours for their own, after we have looked at it.
is_sheltered() {
    case $(ls -ldL "${1%/*}/") in
    d????????[tT]*) ;;
    d???????w*) false ;;
    d????w*) [ -G "${1%/*}/" ] && [ "$(id -gn)" = "$(id -un)" ] ;;
    esac 2>/dev/null
}
is_whole() { [ -f "$1" ] && [ ! -L "$1" ] && [ -O "$1" ] && [ $(wc -c <"$1") -eq "$size" ]; }
is_usable() { is_whole "$1" && runs "$1" >/dev/null; }

# Another node that shares the folder may make it first.
ensure() { [ -d "$1" ] || mkdir -m 700 "$1" || [ -d "$1" ]; }
make_folder() {
    [ "$1" != "$HOME/.cache/feedgauge" ] || ensure "$HOME/.cache" || return
    is_sheltered "$1" || { echo 'other users can write in the folder above it'; return 1; }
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
publish() {
    [ ! -L "$2" ] || rm -f "$2"
    ln "$1" "$2" 2>/dev/null || is_usable "$2" || mv -f "$1" "$2"
}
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
has_loader
own=feedgauge-$(id -u)
set -- "$HOME/.cache/feedgauge" "${TMPDIR:-/tmp}/$own" "/var/tmp/$own" "/dev/shm/$own"
for folder; do
    is_private "$folder" && is_sheltered "$folder" && is_usable "$folder/$name" && start "$@"
done
for folder; do
    problem=$(install_in "$folder" 2>&1) && start "$@"
    case $problem in lacks*) lacks "$problem" ;; esac
    say unfit "$folder ($(printf '%s\n' "$problem" | sed 's/.*: //;q'))"
done
say nowhere
exit
)sh";

constexpr std::string_view inPlaceScript = R"sh(
has_loader
problem=$(runs "$name") || lacks "$problem"
say start
exec "$name" relay "$session"
)sh";

std::string scriptFor(const AgentBuilds& agents, const std::string& session, bool removeAfter, bool stay)
{
    std::string choices;
    for (std::size_t index = 0; index < agents.images.size(); ++index) {
        const AgentImage& agent = agents.images[index];
        choices += fmt::format("{}) image={} name={} size={} loader={} ;;\n",
                               agent.machine.empty() ? "*" : shellWord(agent.machine), index, agent.name,
                               agent.bytes.size(), shellWord(agent.loader));
    }
    return fmt::format("{{\nsession={} token={:x} remove={} stay={}{}case $(uname -sm) in\n{}"
                       "*) say machine \"$(uname -sm)\"; exit ;;\nesac{}}}\n",
                       session, randomWord(), removeAfter ? "yes" : "", stay ? "yes" : "", checks, choices, script);
}

/// The script's lines are a word, the index of the image that it chose, and perhaps more.
struct Line {
    std::string_view word;
    const AgentImage* image = nullptr;
    std::string_view rest;
};

Line lineFrom(std::string_view text, const AgentBuilds& agents)
{
    const std::string_view word = text.substr(0, text.find(' '));
    const std::string_view tail = trim(text.substr(word.size()));
    const auto index = static_cast<std::size_t>(tail.empty() ? 0 : tail[0] - '0');
    return {word, &agents.images[std::min(index, agents.images.size() - 1)],
            tail.empty() ? tail : trim(tail.substr(1))};
}

void refuseMisfit(const Line& line, const AgentBuilds& agents)
{
    if (line.word == "machine") {
        throw Error(wrongMachineText(agents, line.rest));
    }
    if (line.word == "no-loader") {
        throw Error(noLoaderText(*line.image, line.rest));
    }
    if (line.word == "lacks") {
        const std::string_view libc = line.rest.substr(0, line.rest.find(';'));
        throw Error(unfitLibraryText(*line.image, libc, line.rest.substr(std::min(libc.size() + 1, line.rest.size()))));
    }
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

std::string launchAgent(Transport& shell, const AgentBuilds& agents, const std::string& session, bool removeAfter,
                        Deadline deadline, const Launched& launched)
{
    // Each of the four places takes at most two lines.
    constexpr int mostLines = 9;
    Dialogue dialogue(shell, std::move(deadline), launched);
    std::vector<std::string> unfit;
    std::string text = dialogue.exchange(scriptFor(agents, session, removeAfter, launched.outlastsRelay));
    for (int count = 0; count < mostLines && !text.starts_with("nowhere"); ++count) {
        const Line line = lineFrom(text, agents);
        if (line.word == "start") {
            return dialogue.rest();
        }
        refuseMisfit(line, agents);
        if (line.word == "unfit") {
            unfit.emplace_back(line.rest);
        }
        text = dialogue.exchange(line.word == "upload" ? line.image->bytes : std::string_view());
    }
    throw Error(fmt::format("there is no place for the agent: {}. Make one of these writable and executable, or have "
                            "the login set TMPDIR to a folder that is.",
                            join(unfit, ", ")));
}

std::string launchInPlace(Transport& shell, const AgentBuilds& agents, const std::string& session, Deadline deadline)
{
    const AgentImage& agent = agents.images.front();
    Dialogue dialogue(shell, std::move(deadline));
    const std::string text = dialogue.exchange(fmt::format("{{\nname={} loader={} session={}{}{}}}\n",
                                                           shellWord(std::filesystem::absolute(agent.program).string()),
                                                           shellWord(agent.loader), session, checks, inPlaceScript));
    refuseMisfit(lineFrom(text, agents), agents);
    return dialogue.rest();
}

} // namespace fg::remote
