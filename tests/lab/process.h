#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <csignal>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fg::lab {

struct ProcessOptions {
    /// Added to this process's own.
    std::map<std::string, std::string> environment;
    std::filesystem::path directory;
    /// Run on a terminal of its own, which then carries input, output and errors. Writing "\x03" is Ctrl-C.
    bool terminal = false;
    /// Sent on destruction, and by the kernel if the thread that started the child ends first.
    int endSignal = SIGKILL;
};

/// A child in a session of its own, with its output captured. It does not outlive the test, even one that crashes.
class Process : Immovable {
public:
    explicit Process(std::vector<std::string> arguments, const ProcessOptions& options = {});
    ~Process();

    [[nodiscard]] pid_t pid() const { return pid_; }
    void signal(int number) const;
    void write(std::string_view input) const;
    /// Ends the input of a child that is not on a terminal.
    void closeInput() const;

    /// The exit status, which is 128 + N after signal N. None if the child still runs after `timeout`.
    std::optional<int> wait(Duration timeout = 60s);
    /// Whether `text` appears in the output or the errors before the child ends or the time is up.
    bool waitFor(std::string_view text, Duration timeout = 30s);

    /// All that was printed so far.
    std::string output();
    [[nodiscard]] std::string errors() const;

private:
    Descriptor openInput(bool terminal);
    void drainTerminal();
    bool ended();

    int endSignal_;
    bool terminal_;
    Descriptor input_;
    Descriptor output_;
    Descriptor errors_;
    pid_t pid_ = -1;
    std::optional<int> status_;
};

struct Outcome {
    int status = 0;
    std::string output;
    std::string errors;
};

/// Runs a program to its end, with no input. Throws Error if that takes longer than `timeout`.
Outcome run(const std::vector<std::string>& arguments, const ProcessOptions& options = {}, Duration timeout = 120s);

/// Whether `condition` comes true within `timeout`.
bool eventually(const std::function<bool()>& condition, Duration timeout = 30s);

/// The children of `parent`, their children, and so on.
std::vector<pid_t> descendantsOf(pid_t parent);
/// The living processes with an argument that contains `text`.
std::vector<pid_t> processesNaming(std::string_view text);
/// The living processes that inherited a variable which contains `text`. This finds those that left their parent too.
std::vector<pid_t> processesInheriting(std::string_view text);

} // namespace fg::lab
