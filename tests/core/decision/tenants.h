#pragma once

#include "core/decision/cluster_topics.h"
#include "core/record/mixes.h"
#include "core/record/scenario_facts.h"
#include "tests/core/decision/deliberation.h"

namespace fg::test {

using Counts = std::vector<std::uint64_t>;

/// The workload has gpu2 and gpu4, and the neighbour gpu1 and gpu3.
struct Tenants : Deliberation {
    [[nodiscard]] Facts factsOfPart(const char* part) const
    {
        return {{fact::scenarioName, name},
                {fact::scenarioPart, part},
                {fact::scenarioWorkload, "reads"},
                {fact::scenarioBeside, "bulk"},
                {fact::mountType, "nfs4"}};
    }

    static Interval with(Interval tick, const std::map<std::string, Duration>& operations)
    {
        for (const auto& [operation, time] : operations) {
            tick.ops[operation] = makeTick(0, 100, time).ops.at("read");
        }
        return tick;
    }

    void addHalf(const std::string& candidate, int repeat, const char* part, std::uint64_t reads) const
    {
        Run run = makeRun(candidate, repeat, 2);
        run.fingerprint += name + part;
        run.streams[0].workload = "reads (" + name + ", " + part + ")";
        run.nodes = {{"gpu2", "r1", factsOfPart(part)}, {"gpu4", "r1", factsOfPart(part)}};
        add(run, {with(makeTick(0, reads, 4ms), alsoAlone)});
    }

    /// Each node's latency is its number, in milliseconds.
    void addBeside(const std::string& candidate, int repeat, std::uint64_t reads, std::uint64_t bulk) const
    {
        Run run = makeRun(candidate, repeat, 4);
        run.fingerprint += name + "beside";
        run.streams.push_back(makeRun(candidate, repeat, 2, neighbourSettings).lead());
        run.streams[0].workload = "reads (" + name + ")";
        run.streams[1].workload = "bulk (" + name + ")";
        for (std::uint32_t node = 0; node < 4; ++node) {
            run.nodes[node].facts = factsOfStream(1 - (node % 2), factsOfPart(fact::partBeside));
            run.nodes[node].facts.merge(factsOfStream(node % 2, {{fact::scenarioIdle, "true"}}));
        }
        StoreWriter writer(file);
        writer.adoptPlan("Trial", "", std::vector{candidate});
        writer.beginRun(run);
        for (std::uint32_t node = 0; node < 4; ++node) {
            Interval tick = with(makeTick(0, node % 2 == 1 ? reads : bulk, (node + 1) * 1ms), alsoBeside);
            tick.stream = 1 - (node % 2);
            writer.add(node, tick);
        }
        writer.endRun(RunState::Complete, "");
    }

    void addScenario(const std::string& candidate, const Counts& alone, const Counts& beside,
                     std::uint64_t bulk = 500) const
    {
        for (std::size_t at = 0; at < alone.size(); ++at) {
            addHalf(candidate, static_cast<int>(at) + 1, fact::partAlone, alone[at]);
            addBeside(candidate, static_cast<int>(at) + 1, beside[at], bulk);
        }
    }

    [[nodiscard]] std::string words() const { return wordsIn(interferenceTopic(Grounds(file))); }

    std::string name = "noisy";
    /// Operations other than reads, and how long each takes.
    std::map<std::string, Duration> alsoAlone;
    std::map<std::string, Duration> alsoBeside;
    SettingTexts neighbourSettings{{"queue_depth", "64"}};
};

} // namespace fg::test
