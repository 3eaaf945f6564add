#include "tests/agents/simulation.h"
#include "tests/support/checks.h"

using namespace fg;
using test::simulate;

namespace {

const test::StorageModel server{.latencyOf = {{OpKind::Create, 4ms},
                                              {OpKind::Stat, 1ms},
                                              {OpKind::Open, 2ms},
                                              {OpKind::Close, 500us},
                                              {OpKind::List, 50ms},
                                              {OpKind::Rename, 7ms},
                                              {OpKind::Delete, 5ms},
                                              {OpKind::Lock, 3ms},
                                              {OpKind::Unlock, 1ms}}};

SettingTexts oneWorker(SettingTexts more)
{
    more.insert({{"workers", "1"}, {"warmup", "1s"}, {"duration", "10s"}});
    return more;
}

} // namespace

class MetadataClockTest : public QObject {
    Q_OBJECT

private slots:
    void theRateFollowsFromTheLatencies()
    {
        // Ten rounds of 20 ms and a listing take 250 ms, and have 51 operations.
        const auto run = simulate("metadata", oneWorker({{"list_every", "10"}}), server);
        QCOMPARE(run.total.ops.at("metadata").count, 40U * 51);
        for (const OpKind kind : {OpKind::Create, OpKind::Stat, OpKind::Open, OpKind::Rename, OpKind::Delete}) {
            const Tally& tally = run.total.ops.at(std::string(nameOf(kind)));
            QCOMPARE(tally.count, 400U);
            QCOMPARE(tally.latency.max(), server.latencyOf.at(kind));
        }
        QCOMPARE(run.total.ops.at("list").count, 40U);
        QCOMPARE(run.total.ops.at("close").count, 800U);
        QCOMPARE(run.total.ops.at("metadata").latency.max(), 50ms);
        VERIFY_NEAR(test::milliseconds(run.total.ops.at("metadata").latency, 50), 4, 0.04);
    }

    void aLockIsHeldForItsTimeWhichIsNoPartOfTheWait()
    {
        const auto run = simulate("metadata", oneWorker({{"operations", "lock"}, {"lock_hold", "6ms"}}), server);
        QCOMPARE(run.total.ops.at("lock").count, 1000U);
        QCOMPARE(run.total.ops.at("metadata").count, 1000U);
        QCOMPARE(run.total.ops.at("lock").latency.max(), 3ms);
    }

    void aFreezeAtTheEndIsALowerBoundOfAllTogether()
    {
        test::StorageModel freezing = server;
        freezing.freezeFrom = 8s;
        freezing.freezeUntil = 20s;
        const auto run = simulate("metadata", oneWorker({{"operations", "stat"}}), freezing);
        QCOMPARE(run.total.ops.at("metadata").unfinished, 1U);
        QCOMPARE(run.total.ops.at("metadata").latency.max(), 2001ms);
    }

    void aFailedRenameIsTheLastOperation()
    {
        test::StorageModel failing = server;
        failing.failing = OpKind::Rename;
        const auto run = simulate("metadata", oneWorker({{"warmup", "0s"}, {"files", "3"}}), failing);
        VERIFY_CONTAINS(run.trouble, "rename");
        QCOMPARE(run.total.ops.at("rename").errors, 1U);
        // Three creates, and a stat, an open, a delete and a create.
        QCOMPARE(run.total.ops.at("metadata").count, 7U);
    }
};

QTEST_APPLESS_MAIN(MetadataClockTest)
#include "metadata_clock_test.moc"
