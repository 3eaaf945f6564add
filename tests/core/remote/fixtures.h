#pragma once

#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/remote/fleet.h"
#include "core/wire/frames.h"
#include "tests/lab/require.h"
#include "tests/lab/sshd.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

#include <deque>

template <>
inline char* QTest::toString(const std::string& t)
{
    return qstrdup(t.c_str());
}

namespace fg::test {

inline std::vector<std::string> nodes(int count)
{
    std::vector<std::string> hosts;
    for (int number = 1; number <= count; ++number) {
        hosts.push_back(fmt::format("node{}", number));
    }
    return hosts;
}

inline FleetOptions optionsFor(const lab::Sshd& sshd, Prompter* prompter = nullptr)
{
    return {.agentProgram = lab::binary("feedgauge-agent"),
            .sshConfig = sshd.config(),
            .prompter = prompter,
            .session = randomUuid()};
}

/// Whether the next event is this node's answer to a ping.
inline bool answersPing(Fleet& fleet, std::size_t node)
{
    fleet.send(node, wire::Ping{.sent = 42ns});
    const std::optional<NodeEvent> event = fleet.next(20s);
    const auto* pong = event ? std::get_if<wire::Pong>(std::get_if<wire::Report>(&event->what)) : nullptr;
    return pong != nullptr && event->node == node && pong->sent == 42ns;
}

/// "connected" if an agent answers on every host, or else the error.
inline std::string connectTo(const std::vector<std::string>& hosts, const FleetOptions& options)
{
    try {
        Fleet fleet(hosts, options, {});
        for (std::size_t node = 0; node < hosts.size(); ++node) {
            if (!answersPing(fleet, node)) {
                return hosts[node] + " does not answer";
            }
        }
        return "connected";
    } catch (const Error& error) {
        return error.what();
    }
}

/// The message if the next event is the loss of a node.
inline std::string nextLoss(Fleet& fleet)
{
    const std::optional<NodeEvent> event = fleet.next(30s);
    const auto* lost = event ? std::get_if<Lost>(&event->what) : nullptr;
    return lost != nullptr ? fleet.host(event->node) + ": " + lost->message : "no loss";
}

inline int occurrences(std::string_view text, std::string_view part)
{
    return static_cast<int>((text.size() - replaceAll(text, part, "").size()) / part.size());
}

/// A user with answers at hand, who declines once they run out.
struct User : Prompter {
    explicit User(std::deque<std::string> script = {}) : answers(std::move(script)) {}

    bool trustHostKey(const std::string& /*host*/, const std::string& keyType, const std::string& fingerprint) override
    {
        asked.push_back(keyType + ' ' + fingerprint);
        return trusting;
    }

    std::optional<std::string> ask(const std::string& question, bool /*showAnswer*/) override
    {
        asked.push_back(question);
        if (answers.empty()) {
            return std::nullopt;
        }
        std::string answer = answers.front();
        answers.pop_front();
        return answer;
    }

    std::deque<std::string> answers;
    bool trusting = true;
    std::vector<std::string> asked;
};

/// A script in the agent's place: it prints `output`, and then runs `commands`.
inline std::filesystem::path fakeAgent(const lab::TempDir& folder, std::string_view output, std::string_view commands)
{
    lab::writeFile(folder / "output", output);
    lab::writeScript(folder / "agent", fmt::format("[ $1 = relay ] || exec echo feedgauge-agent\ncat {}\n{}",
                                                   (folder / "output").string(), commands));
    return folder / "agent";
}

inline std::string greeting(wire::FrameWriter& writer, int protocol = wire::protocolVersion)
{
    return std::string(wire::preamble) + writer.frame(wire::Report(wire::Hello{.protocol = protocol}));
}

/// Sets an environment variable for one test.
class Variable {
public:
    Variable(const char* name, const std::string& value) : name_(name), before_(qgetenv(name))
    {
        qputenv(name, value.c_str());
    }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;
    ~Variable() { std::ignore = before_.isNull() ? qunsetenv(name_) : qputenv(name_, before_); }

private:
    const char* name_;
    QByteArray before_;
};

/// Keeps libssh away from the keys of whoever runs the tests.
struct NoRealKeys {
    lab::TempDir home;
    Variable homeVariable{"HOME", home.path()};
    Variable agentVariable{"SSH_AUTH_SOCK", ""};
};

} // namespace fg::test
