#pragma once

#include "tests/agents/simulation.h"
#include "workloads/job_link.h"

#include <list>

namespace fg::test {

struct NetworkModel {
    /// From the last vote to its verdict on every node.
    Duration latency{};
    /// Each verdict takes up to this much longer.
    Duration jitter{};
    Duration collective{};
    /// News that is due in this stretch comes at its end.
    RunTime cutFrom = never;
    RunTime cutUntil = never;
};

/// All that the nodes have said to each other, and when it gets to them.
struct Board {
    struct Ballot {
        std::size_t votes = 0;
        JobVerdict verdict;
    };

    [[nodiscard]] RunTime arrivalOf(RunTime sent)
    {
        const RunTime due = sent + network.latency + Duration(random.next() % (network.jitter.count() + 1));
        return due >= network.cutFrom && due < network.cutUntil ? network.cutUntil : due;
    }

    NetworkModel network;
    std::size_t nodes = 0;
    Random random{1};
    std::array<std::vector<Ballot>, roundKinds> ballots;
    std::vector<std::pair<RunTime, std::uint64_t>> waits;
};

class SimulatedLink final : public JobLink {
public:
    SimulatedLink(Board& board, const Engine& engine) : board_(board), engine_(engine) {}

    [[nodiscard]] bool isLinked() const override { return true; }

    void vote(Round round, Vote vote) override
    {
        std::vector<Board::Ballot>& ballots = board_.ballots.at(static_cast<std::size_t>(round));
        const std::size_t number = cast_[round]++;
        if (number == ballots.size()) {
            ballots.push_back({0, {vote}});
        }
        auto& [votes, verdict] = ballots[number];
        verdict = {{std::max(verdict.amount, vote.amount), std::max(verdict.at, vote.at)},
                   std::max(board_.arrivalOf(engine_.now()), number > 0 ? ballots[number - 1].verdict.arrived : -1h)};
        if (++votes == board_.nodes && round == Round::Start) {
            const RunTime over = verdict.arrived + board_.network.collective;
            board_.ballots.at(static_cast<std::size_t>(Round::Exchange))
                .push_back({board_.nodes, {{board_.network.collective, over}, board_.arrivalOf(over)}});
        }
    }

    std::optional<JobVerdict> take(Round round) override
    {
        const std::vector<Board::Ballot>& ballots = board_.ballots.at(static_cast<std::size_t>(round));
        std::size_t& next = taken_[round];
        if (next == ballots.size() || ballots[next].votes < board_.nodes ||
            ballots[next].verdict.arrived > engine_.now()) {
            return std::nullopt;
        }
        return ballots[next++].verdict;
    }

    void announceWait(std::uint64_t number) override
    {
        board_.waits.emplace_back(board_.arrivalOf(engine_.now()), number);
    }

    [[nodiscard]] std::uint64_t latestWait() const override
    {
        const auto heard = std::find_if(board_.waits.rbegin(), board_.waits.rend(),
                                        [&](const auto& wait) { return wait.first <= engine_.now(); });
        return heard == board_.waits.rend() ? 0 : heard->second;
    }

private:
    Board& board_;
    const Engine& engine_;
    std::map<Round, std::size_t> cast_;
    std::map<Round, std::size_t> taken_;
};

/// One job of `training`, with the real workload, worker, meter and reporter on a node for each of the models.
inline std::vector<Simulated> simulateJob(const SettingTexts& texts, const std::vector<StorageModel>& models,
                                          const NetworkModel& network = {})
{
    struct Node {
        Node(const WorkloadSettings& settings, const StorageModel& model, Board& board, std::uint64_t place)
            : engine(model, -settings.time("warmup")),
              link(board, engine),
              workloads(makeWorkloads(settings, place, {.node = place, .nodes = board.nodes, .link = &link})),
              load(workloads, {settings.time("warmup"), settings.time("duration"), 1s}),
              buffers(workloads[0]->needs().slotCount, workloads[0]->needs().bufferSize),
              worker({.workload = *workloads[0],
                      .engine = engine,
                      .buffers = buffers,
                      .load = load,
                      .meter = load.meter(0)})
        {
        }

        SimulatedEngine engine;
        SimulatedLink link;
        Workloads workloads;
        Load load;
        Buffers buffers;
        Worker worker;
    };

    const WorkloadSettings settings("training", texts);
    Board board{network, models.size()};
    std::vector<Simulated> results(models.size());
    std::list<Node> nodes;
    for (std::size_t place = 0; place < models.size(); ++place) {
        Node& node = nodes.emplace_back(settings, models[place], board, place);
        node.load.start(0s);
        node.engine.onWait = [&node, &result = results[place]](Duration clock) { result.collect(node.load, clock); };
    }
    // The node whose clock is furthest behind goes next, so none acts before news that it should have had.
    while (!nodes.empty()) {
        const auto next = std::ranges::min_element(nodes, {}, [](const Node& node) { return node.engine.now(); });
        if (!next->worker.turn()) {
            next->engine.onWait(next->engine.now() + 1ms);
            nodes.erase(next);
        }
    }
    return results;
}

} // namespace fg::test
