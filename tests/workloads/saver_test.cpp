#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "workloads/saver.h"

#include <fmt/core.h>

#include <map>
#include <set>

using namespace fg;

namespace {

/// Completes what is in flight, one operation each millisecond, until the saver rests.
struct Bench {
    Saver saver;
    Actions actions;
    std::vector<Operation> all;
    RunTime now{};
    std::size_t mostInFlight = 0;
    /// Which of those in flight completes next.
    std::function<std::size_t(std::size_t)> pick = [](std::size_t) { return 0; };
    std::size_t failing = SIZE_MAX;

    void save()
    {
        all.clear();
        saver.start(now, actions);
        for (std::vector<Operation>& flying = actions.operations; !flying.empty();) {
            mostInFlight = std::max(mostInFlight, flying.size());
            const auto next = flying.begin() + static_cast<std::ptrdiff_t>(pick(flying.size()));
            all.push_back(*next);
            flying.erase(next);
            now += 1ms;
            saver.complete(now, {all.back().slot, all.size() - 1 != failing}, actions);
        }
    }

    [[nodiscard]] std::string trace() const
    {
        std::string text;
        for (const Operation& operation : all) {
            text += fmt::format("{}{} {}", operation.area == Area::Local ? "local-" : "", nameOf(operation.kind),
                                operation.file == Operation::folderItself ? "." : std::to_string(operation.file));
            text += operation.length > 0 || operation.offset > 0 ? fmt::format(" {}; ", operation.offset) : "; ";
        }
        return text;
    }
};

constexpr RankLayout twoRequests{.shard = Bytes{12 * kib}, .request = Bytes{8 * kib}};

} // namespace

class SaverTest : public QObject {
    Q_OBJECT

private slots:
    void aSaveEndsWithTheFoldersSyncAndOnlyThenIsTheOldOneDeleted()
    {
        Bench bench{Saver({.layout = twoRequests, .firstRank = 7})};
        bench.save();
        QCOMPARE(bench.trace(), "create 150007; write 150007 0; write 150007 8192; fsync 150007; close 150007; "
                                "rename 150007 100007; open .; fsync .; close .; ");
        bench.save();
        QVERIFY(bench.trace().ends_with("rename 250007 200007; open .; fsync .; close .; delete 100007; "));
        QCOMPARE(bench.now, 19ms);
        QCOMPARE(bench.actions.timings.size(), 2U);
        QCOMPARE(bench.actions.timings[1].took, 9ms);
    }

    void aCopyWritesWhatItReadFromTheLocalFile()
    {
        Bench bench{Saver({.layout = twoRequests, .firstRank = 3, .oneFile = true, .copiesLocal = true})};
        bench.save();
        QCOMPARE(bench.trace(), "create 150000; local-open 100003; local-read 100003 0; write 150000 36864; "
                                "local-read 100003 8192; write 150000 45056; local-close 100003; fsync 150000; "
                                "close 150000; rename 150000 100000; open .; fsync .; close .; ");
        const Operation& read = bench.all[2];
        const Operation& write = bench.all[3];
        QVERIFY(write.copies && write.slot == read.slot);
        QCOMPARE(read.fileOfSlot, bench.all[1].slot);
        QCOMPARE(write.fileOfSlot, bench.all[0].slot);
        QVERIFY(read.fileOfSlot != write.fileOfSlot);
    }

    void inAnyOrderEachShardIsWrittenOnceAndThenSynced()
    {
        QVERIFY(test::holds([](bool copies) {
            const auto upTo = [](std::uint32_t most) { return *rc::gen::inRange<std::uint32_t>(1, most + 1); };
            const RankLayout layout{upTo(9), upTo(4), upTo(4), 1, Bytes{upTo(20) * 4096U}, Bytes{upTo(5) * 4096U}};
            Bench bench{Saver({.layout = layout, .copiesLocal = copies})};
            bench.pick = [](std::size_t count) { return *rc::gen::inRange<std::size_t>(0, count); };
            bench.save();
            std::map<std::uint64_t, std::multiset<std::uint64_t>> pages;
            std::uint32_t syncs = 0;
            for (const Operation& operation : bench.all) {
                RC_ASSERT(bench.saver.owns(operation.slot) && operation.length <= layout.request.count);
                for (std::uint64_t at = 0; operation.kind == OpKind::Write && at < operation.length; at += 4096) {
                    RC_ASSERT(operation.offset + at < layout.shard.count);
                    RC_ASSERT(pages[operation.file].count(operation.offset + at) == 0U);
                    pages[operation.file].insert(operation.offset + at);
                }
                if (operation.kind == OpKind::Fsync && operation.file != Operation::folderItself) {
                    RC_ASSERT(pages[operation.file].size() * 4096 == layout.shard.count);
                    ++syncs;
                }
            }
            RC_ASSERT(syncs == layout.ranks && pages.size() == layout.ranks);
            RC_ASSERT(bench.mostInFlight <= std::size_t{layout.ranks} * layout.depth);
            RC_ASSERT(bench.actions.timings.at(0).took == bench.now);
        }));
    }

    void inAnyOrderOneFileIsRenamedOnceAndOnlyWhenAllHaveSyncedIt()
    {
        QVERIFY(test::holds([] {
            const auto count = *rc::gen::inRange<std::uint64_t>(1, 20);
            std::vector<Saver> savers;
            std::vector<Actions> actions(count);
            std::vector<std::size_t> busy;
            for (std::uint64_t place = 0; place < count; ++place) {
                savers.emplace_back(SaveOrders{
                    .layout = twoRequests, .firstRank = place, .oneFile = true, .saver = place, .savers = count});
                savers.back().start(0s, actions[place]);
                busy.push_back(place);
            }
            std::set<std::uint64_t> claimed;
            std::uint64_t syncs = 0;
            std::uint64_t renames = 0;
            while (!busy.empty()) {
                const std::size_t place = busy[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, busy.size()))];
                const Operation operation = actions[place].operations.at(0);
                actions[place].operations.clear();
                syncs += operation.kind == OpKind::Fsync ? 1 : 0;
                renames += operation.kind == OpKind::Rename ? 1 : 0;
                RC_ASSERT(operation.kind != OpKind::Rename || syncs == count);
                const bool second = operation.claims && !claimed.insert(operation.file).second;
                if (savers[place].complete(1s, {.slot = operation.slot, .cameSecond = second}, actions[place])) {
                    std::erase(busy, place);
                }
            }
            // The one more is the folder's.
            RC_ASSERT(renames == 1U && syncs == count + 1 && claimed.size() == count - 1);
        }));
    }

    void afterAFailureNothingMoreIsSentAndTheSaveNeverEnds()
    {
        Bench bench{.saver = Saver({.layout = twoRequests}), .failing = 1};
        bench.save();
        QCOMPARE(bench.trace(), "create 150000; write 150000 0; ");
        QVERIFY(bench.saver.failed() && !bench.saver.busy() && !bench.saver.saving());
        bench.save();
        QCOMPARE(bench.trace(), "");
        QCOMPARE(bench.actions.beginnings.size(), 1U);
        QVERIFY(bench.actions.timings.empty());
    }
};

QTEST_APPLESS_MAIN(SaverTest)
#include "saver_test.moc"
