#include "core/settings/open_files.h"
#include "core/settings/serving.h"
#include "workloads/kinds.h"
#include "workloads/places.h"
#include "workloads/shuffle.h"

namespace fg {
namespace {

constexpr std::uint64_t page = 4 * kib;

/// Whole pages of the dataset, counted through its files.
struct Stretch {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

/// What one worker's turns restore and append. That follows from a turn's number alone.
///
/// The worker's users take turns in one shuffled order. Each turn lengthens a context, until it starts anew; at any
/// time, the node's users are spread evenly over that cycle.
class Conversations {
public:
    struct Turn {
        Stretch context;
        Stretch added;
    };

    Conversations(const WorkloadSettings& settings, std::uint64_t seed, std::uint64_t worker)
        : seed_(deriveSeed(seed, worker)),
          worker_(worker),
          workers_(settings.count("workers")),
          users_(settings.count("users")),
          room_(roomPerUser(settings).count),
          shortest_(settings.count("min_tokens") * settings.count("bytes_per_token")),
          added_(settings.count("new_tokens") * settings.count("bytes_per_token")),
          lengths_(((settings.count("max_tokens") - settings.count("min_tokens")) / settings.count("new_tokens")) + 1)
    {
    }

    Turn next()
    {
        const std::uint64_t own = ceilDivide(users_ - worker_, workers_);
        const std::uint64_t user = (shuffled(turns_ % own, own, seed_) * workers_) + worker_;
        const std::uint64_t earlierTurns = (((2 * user) + 1) * lengths_ / (2 * users_)) + (turns_ / own);
        ++turns_;
        const std::uint64_t begin = user * room_;
        const std::uint64_t end = begin + shortest_ + (earlierTurns % lengths_ * added_);
        return {{begin, roundUp(end, page)}, {end / page * page, roundUp(end + added_, page)}};
    }

private:
    std::uint64_t seed_;
    std::uint64_t worker_;
    std::uint64_t workers_;
    std::uint64_t users_;
    // In bytes.
    std::uint64_t room_;
    std::uint64_t shortest_;
    std::uint64_t added_;
    /// How many a context goes through.
    std::uint64_t lengths_;
    std::uint64_t turns_ = 0;
};

// Aligned, so that no two workers write to one cache line.
class alignas(64) KvCache final : public Workload {
public:
    KvCache(const WorkloadSettings& settings, std::uint64_t seed, std::uint64_t worker)
        : fileSize_(settings.kind().dataset(settings).fileSize.count),
          requestSize_(std::min(settings.size("request_size"), roomPerUser(settings)).count),
          requests_(static_cast<std::uint32_t>(settings.count("requests"))),
          computeTime_(settings.time("compute_time")),
          conversations_(settings, seed, worker),
          places_(settings, OpKind::Restore, seed, worker),
          turns_(settings.count("concurrency")),
          computing_(turns_.size()),
          sent_(turns_.size() * requests_)
    {
    }

    [[nodiscard]] Needs needs() const override
    {
        return {.slotCount = static_cast<std::uint32_t>(sent_.size()),
                .bufferSize = Bytes{requestSize_},
                .kinds = {OpKind::Read, OpKind::Write, OpKind::Restore},
                .laneCount = static_cast<std::uint32_t>(turns_.size()),
                .filesAreOpen = true};
    }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        places_.advanceTo(now, completed);
        for (const Completion& completion : completed) {
            complete(completion, now, actions);
        }
        for (; nextComputed() <= now; ++computed_) {
            const std::uint32_t place = computing_[computed_ % computing_.size()];
            Turn& turn = turns_[place];
            turn.overslept = now - turn.computedAt;
            turn.kind = OpKind::Write;
            turn.left = turn.added;
            sendFirst(place, actions);
        }
        while (const std::optional<std::uint32_t> place = places_.admit(actions)) {
            const auto [context, added] = conversations_.next();
            turns_[*place] = {.left = context, .added = added};
            sendFirst(*place, actions);
        }
        places_.publish(actions);
        actions.wakeAt = std::min(actions.wakeAt, nextComputed());
    }

private:
    struct Turn {
        OpKind kind = OpKind::Read;
        /// What has not been sent of the restore or the append.
        Stretch left;
        Stretch added;
        std::uint32_t inFlight = 0;
        RunTime computedAt{};
        Duration overslept{};
    };

    [[nodiscard]] RunTime nextComputed() const
    {
        return computed_ < restored_ ? turns_[computing_[computed_ % computing_.size()]].computedAt : never;
    }

    void complete(const Completion& completion, RunTime now, Actions& actions)
    {
        // Tried again, so that a restore never ends sooner for a read that failed.
        if (!completion.succeeded) {
            actions.operations.push_back(sent_[completion.slot]);
            return;
        }
        const std::uint32_t place = completion.slot / requests_;
        Turn& turn = turns_[place];
        --turn.inFlight;
        sendNext(turn, completion.slot, actions);
        if (turn.inFlight > 0) {
            return;
        }
        if (turn.kind == OpKind::Write) {
            places_.release(place, turn.overslept);
            return;
        }
        places_.answer(place, actions);
        turn.computedAt = now + computeTime_;
        computing_[restored_++ % computing_.size()] = place;
    }

    void sendFirst(std::uint32_t place, Actions& actions)
    {
        for (std::uint32_t request = 0; request < requests_; ++request) {
            sendNext(turns_[place], (place * requests_) + request, actions);
        }
    }

    void sendNext(Turn& turn, std::uint32_t slot, Actions& actions)
    {
        Stretch& left = turn.left;
        const std::uint64_t offset = left.begin % fileSize_;
        const std::uint64_t length = std::min({requestSize_, left.end - left.begin, fileSize_ - offset});
        if (length == 0) {
            return;
        }
        sent_[slot] = {.kind = turn.kind,
                       .slot = slot,
                       .length = static_cast<std::uint32_t>(length),
                       .file = left.begin / fileSize_,
                       .offset = offset};
        actions.operations.push_back(sent_[slot]);
        left.begin += length;
        ++turn.inFlight;
    }

    std::uint64_t fileSize_;
    std::uint64_t requestSize_;
    std::uint32_t requests_;
    Duration computeTime_;
    Conversations conversations_;
    Places places_;
    /// By place.
    std::vector<Turn> turns_;
    /// A ring of places. All compute for equally long, so they end in the order in which they began.
    std::vector<std::uint32_t> computing_;
    std::uint64_t restored_ = 0;
    std::uint64_t computed_ = 0;
    /// By slot.
    std::vector<Operation> sent_;
};

} // namespace

Workloads makeKvcache(const WorkloadSettings& settings, std::uint64_t seed, const Job& /*job*/)
{
    Workloads workers;
    for (std::uint64_t worker = 0; worker < settings.count("workers"); ++worker) {
        workers.push_back(std::make_unique<KvCache>(settings, seed, worker));
    }
    return workers;
}

} // namespace fg
