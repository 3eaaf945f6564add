#pragma once

#include "tests/lab/behaviour.h"
#include "tests/lab/requests.h"

#include <condition_variable>
#include <mutex>

namespace fg::lab {

/// The appliance's programmed behaviour, and what it has to remember to keep to it. Any thread may call.
class Rules {
public:
    void program(const std::vector<Behaviour>& behaviours);

    /// How `path` is to be treated. Blocks while it is frozen.
    Behaviour admit(std::string_view path);
    /// When a transfer that arrives now is to be answered.
    Duration schedule(std::string_view path, Request::Kind kind, std::size_t size);
    /// Takes `growth` bytes from the free space, if there are that many. Less than zero gives space back.
    bool takeSpace(std::string_view path, std::int64_t growth);

private:
    struct Rule {
        Behaviour behaviour;
        Duration frozenUntil{};
        Duration linkBusyUntil{};
        std::uint64_t transfers = 0;
    };
    Rule& ruleFor(std::string_view path);

    std::mutex mutex_;
    std::condition_variable reprogrammed_;
    std::vector<Rule> rules_{1};
    Duration writingUntil_{};
};

} // namespace fg::lab
