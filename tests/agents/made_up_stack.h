#pragma once

#include "agents/telemetry/probes/network_stack.h"

#include <map>
#include <set>

namespace fg::test {

/// Answers for cards that the tests have none of. They all have the same driver, speed and counters.
class MadeUpStack final : public NetworkStack {
public:
    std::vector<NetLink> all;
    std::set<std::string> down;
    std::uint64_t speed = 25'000'000'000;
    std::map<std::string, std::uint64_t> counts;

    std::vector<NetLink> links() override { return all; }
    bool isUp(const NetLink& link) override { return !down.contains(link.name); }
    std::uint64_t cardSpeed(const NetLink& /*link*/) override { return speed; }
    NetDriver driver(const NetLink& /*link*/) override { return {"mlx5_core", "28.39.1002", "0000:29:00.0"}; }

    std::vector<std::string> counterNames(const NetLink& /*link*/) override
    {
        std::vector<std::string> names;
        names.reserve(counts.size());
        for (const auto& count : counts) {
            names.push_back(count.first);
        }
        return names;
    }

    std::vector<std::uint64_t> counters(const NetLink& /*link*/) override
    {
        std::vector<std::uint64_t> values;
        values.reserve(counts.size());
        for (const auto& count : counts) {
            values.push_back(count.second);
        }
        return values;
    }
};

} // namespace fg::test
