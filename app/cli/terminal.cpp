#include "app/cli/terminal.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/commands.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace fg {
namespace {

/// A closed standard error must not end a night's runs, so failures are ignored.
void put(const std::string& text)
{
    std::ignore = std::fputs(text.c_str(), stderr);
}

std::size_t columns()
{
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 20 ? size.ws_col : 80;
}

std::string lineFor(const Status& status)
{
    if (status.runNumber == 0) {
        return status.activity;
    }
    return fmt::format("[{}/{}] {} left · {}{} · {}", status.runNumber, status.runCount, formatClock(status.left),
                       status.cue ? status.cue->text + " · " : "", status.activity, status.runLabel);
}

/// An operator's cue gets a line of its own when this changes: with each new order, and ever more often as it counts
/// down.
std::string stepOf(const Cue& cue)
{
    const std::int64_t left = std::chrono::ceil<std::chrono::seconds>(cue.left).count();
    if (cue.text.ends_with("now") || left <= 5) {
        return cue.text;
    }
    return fmt::format("{} {}", static_cast<int>(cue.stage), (left - 1) / (left > 60 ? 60 : 10) + (left > 60 ? 6 : 0));
}

/// A log gets a line when this changes: as a run begins, with the first figure of each phase, and around a freeze
/// or a cut.
std::string stageOf(const Status& status)
{
    if (status.cutOff > 0) {
        return "cut off";
    }
    const bool byPhase = status.runNumber == 0 || status.motion == Motion::Moving;
    return fmt::format("{} {} {}", status.runNumber, static_cast<int>(status.motion),
                       byPhase ? status.activity.substr(0, status.activity.find_first_of(":(")) : "");
}

} // namespace

Terminal::Terminal() : interactive_(isatty(STDERR_FILENO) == 1) {}

Terminal::~Terminal()
{
    clearLine();
}

Conduct Terminal::conductFor(const Plan& plan, const Arguments& arguments)
{
    Conduct lent = conduct();
    lent.allowedCommands = arguments.allowCommands ? commandsIn(plan) : std::vector<std::string>();
    lent.goOnWithout = [this, decided = arguments.skipUnreachable](const auto& problems, auto missing, auto reached) {
        return goOnWithout(problems, missing, reached, decided);
    };
    return lent;
}

bool Terminal::goOnWithout(const std::vector<std::string>& problems, std::size_t missing, std::size_t reached,
                           bool decided)
{
    const std::string tally = fmt::format("{}\n{} of {} could not be reached.", join(problems, "\n"), missing,
                                          plural(missing + reached, "node"));
    if (!decided && (!interactive_ || isatty(STDIN_FILENO) != 1)) {
        throw Error(fmt::format("{} Add --skip-unreachable to go on with the other {}.", tally, reached));
    }
    say(printable(tally, 20'000));
    if (decided) {
        say(fmt::format("Going on with the other {}. Runs on fewer nodes do not match those on all.", reached));
    } else if (!agrees(
                   fmt::format("Go on with the other {}? Runs on fewer nodes do not match those on all.", reached))) {
        if (interrupts_.token().stop_requested()) {
            throw Cancelled();
        }
        throw Error("Nothing was done. Reach those nodes, or take them out of the plan.");
    }
    skipped_ = missing;
    return true;
}

void Terminal::say(const std::string& text)
{
    const std::scoped_lock lock(mutex_);
    clearLine();
    put(text + '\n');
}

Conduct Terminal::conduct()
{
    return {.stop = interrupts_.token(),
            .prompter = isatty(STDIN_FILENO) == 1 ? this : nullptr,
            .onStatus = [this](const Status& status) { show(status); },
            .onRunEnded = [this](const RunOutcome& outcome) { tell(outcome); },
            .onNotice = [this](const std::string& notice) { say(notice); }};
}

void Terminal::show(const Status& status)
{
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) {
        return;
    }
    showCue(status);
    if (interactive_) {
        // With wrapping off, a line that is too long cannot scroll the screen.
        put("\r\x1b[K\x1b[?7l" + printable(lineFor(status), columns() - 1) + "\x1b[?7h");
        lineShown_ = true;
        return;
    }
    const std::string stage = stageOf(status);
    if (stage != lastLogged_ || monotonicNow() > loggedAt_ + (status.motion == Motion::Frozen ? 5s : 30s)) {
        lastLogged_ = stage;
        loggedAt_ = monotonicNow();
        put(lineFor(status) + '\n');
    }
}

void Terminal::showCue(const Status& status)
{
    const std::string step = status.cue && status.cue->forOperator ? stepOf(*status.cue) : "";
    if (step == std::exchange(lastCue_, step) || step.empty()) {
        return;
    }
    clearLine();
    const std::string line = fmt::format(">>> {} <<< {}", status.cue->text, printable(status.runLabel));
    if (!interactive_) {
        put(line + '\n');
    } else {
        // Bold; an order to act is also inverted, and rings the bell.
        put((step.ends_with("now") ? "\a\x1b[1;7m" : "\x1b[1m") + line + "\x1b[0m\n");
    }
}

void Terminal::tell(const RunOutcome& outcome)
{
    const std::scoped_lock lock(mutex_);
    clearLine();
    put(fmt::format("{:<9}  {}\n{}{}", nameOf(outcome.state), outcome.label, outcome.error,
                    outcome.error.empty() ? "" : "\n"));
}

void Terminal::clearLine()
{
    if (std::exchange(lineShown_, false)) {
        put("\r\x1b[K");
    }
}

bool Terminal::trustHostKey(const std::string& host, const std::string& keyType, const std::string& fingerprint)
{
    return agrees(fmt::format("{} is not in known_hosts. Its {} key has the fingerprint\n  {}\nTrust it and add it?",
                              host, keyType, fingerprint));
}

bool Terminal::agrees(const std::string& question)
{
    const std::optional<std::string> answer = ask(question + " [yes/no]", true);
    const std::string word = lowerCase(trim(answer.value_or("")));
    return word == "yes" || word == "y";
}

std::optional<std::string> Terminal::ask(const std::string& question, bool showAnswer)
{
    const std::scoped_lock lock(mutex_);
    clearLine();
    termios usual{};
    tcgetattr(STDIN_FILENO, &usual);
    termios asking = usual;
    if (!showAnswer) {
        asking.c_lflag = (asking.c_lflag & ~static_cast<tcflag_t>(ECHO)) | ECHONL;
    }
    tcsetattr(STDIN_FILENO, TCSANOW, &asking);
    put(printable(trim(question)) + ' ');
    std::optional<std::string> answer = readLine();
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    if (!answer) {
        put("\n");
    }
    return answer;
}

std::optional<std::string> Terminal::readLine() const
{
    std::string line;
    while (!interrupts_.token().stop_requested()) {
        if (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, 100) > 0) {
            char letter = 0;
            if (read(STDIN_FILENO, &letter, 1) != 1) {
                break;
            }
            if (letter == '\n') {
                return line;
            }
            line.push_back(letter);
        }
    }
    return std::nullopt;
}

} // namespace fg
