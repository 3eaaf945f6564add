#include "core/settings/serving.h"
#include "workloads/kinds.h"
#include "workloads/places.h"

namespace fg {
namespace {

// Aligned, so that no two workers write to one cache line.
class alignas(64) VectorSearch final : public Workload {
public:
    VectorSearch(const WorkloadSettings& settings, std::uint64_t seed, std::uint64_t worker)
        : seed_(deriveSeed(seed, worker)),
          vectors_(settings.count("vectors")),
          nodeSize_(graphNodeSize(settings).count),
          nodesPerFile_(settings.kind().dataset(settings).fileSize.count / nodeSize_),
          rounds_(settings.count("rounds")),
          beam_(static_cast<std::uint32_t>(settings.count("beam"))),
          places_(settings, OpKind::Query, seed, worker),
          queries_(settings.count("concurrency")),
          nodeOfSlot_(queries_.size() * beam_)
    {
    }

    [[nodiscard]] Needs needs() const override
    {
        return {.slotCount = static_cast<std::uint32_t>(nodeOfSlot_.size()),
                .bufferSize = Bytes{nodeSize_},
                .kinds = {OpKind::Read, OpKind::Query},
                .laneCount = static_cast<std::uint32_t>(queries_.size()),
                .filesAreOpen = true,
                .readAheadHelps = false};
    }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        places_.advanceTo(now, completed);
        for (const Completion& completion : completed) {
            complete(completion, actions);
        }
        while (const std::optional<std::uint32_t> place = places_.admit(actions)) {
            queries_[*place] = {.path = Random(deriveSeed(seed_, begun_++)), .roundsLeft = rounds_};
            sendRound(*place, actions);
        }
        places_.publish(actions);
    }

private:
    struct Query {
        /// Its own, so that what it reads does not depend on the order in which reads complete.
        Random path{0};
        std::uint64_t roundsLeft = 0;
        std::uint32_t inFlight = 0;
    };

    void complete(const Completion& completion, Actions& actions)
    {
        // Tried again, so that a query never ends sooner for a read that failed.
        if (!completion.succeeded) {
            read(completion.slot, actions);
            return;
        }
        const std::uint32_t place = completion.slot / beam_;
        Query& query = queries_[place];
        if (--query.inFlight > 0) {
            return;
        }
        if (query.roundsLeft > 0) {
            sendRound(place, actions);
        } else {
            places_.answer(place, actions);
            places_.release(place);
        }
    }

    void sendRound(std::uint32_t place, Actions& actions)
    {
        Query& query = queries_[place];
        --query.roundsLeft;
        for (; query.inFlight < beam_; ++query.inFlight) {
            const std::uint32_t slot = (place * beam_) + query.inFlight;
            nodeOfSlot_[slot] = query.path.below(vectors_);
            read(slot, actions);
        }
    }

    void read(std::uint32_t slot, Actions& actions) const
    {
        const std::uint64_t node = nodeOfSlot_[slot];
        actions.operations.push_back({.slot = slot,
                                      .length = static_cast<std::uint32_t>(nodeSize_),
                                      .file = node / nodesPerFile_,
                                      .offset = node % nodesPerFile_ * nodeSize_});
    }

    std::uint64_t seed_;
    std::uint64_t vectors_;
    std::uint64_t nodeSize_;
    std::uint64_t nodesPerFile_;
    std::uint64_t rounds_;
    std::uint32_t beam_;
    Places places_;
    std::vector<Query> queries_;
    std::vector<std::uint64_t> nodeOfSlot_;
    std::uint64_t begun_ = 0;
};

} // namespace

Workloads makeVector(const WorkloadSettings& settings, std::uint64_t seed, const Job& /*job*/)
{
    Workloads workers;
    for (std::uint64_t worker = 0; worker < settings.count("workers"); ++worker) {
        workers.push_back(std::make_unique<VectorSearch>(settings, seed, worker));
    }
    return workers;
}

} // namespace fg
