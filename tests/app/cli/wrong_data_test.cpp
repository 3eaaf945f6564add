#include "tests/app/cli/on_appliance.h"

#include <QRegularExpression>

#include <algorithm>

using namespace fg;
using namespace fg::lab;
using test::OnAppliance;

Q_DECLARE_METATYPE(fg::lab::Behaviour)

namespace {

/// Only the third of the dataset's four files is ever at fault.
constexpr const char* faultyFile = "/0/2";

void verifyFailureNames(const OnAppliance& lab, const Workbench& workbench, const std::string& what)
{
    const Json run = workbench.runs().at(0);
    QCOMPARE(run["state"], "failed");
    const QString error = test::qs(run["error"].get<std::string>());
    VERIFY_CONTAINS(error, what);
    VERIFY_CONTAINS(error, datasetFiles(lab.appliance.mountPoint()).at(2).string() + ':');
    const QRegularExpressionMatch match = QRegularExpression("at offset (\\d+)").match(error);
    QVERIFY2(match.hasMatch(), qPrintable(error));
    const std::int64_t offset = match.captured(1).toLongLong();
    QVERIFY2(std::ranges::any_of(
                 lab.served(Request::Kind::Read),
                 [&](const Request& read) { return read.offset <= offset && offset < read.offset + read.bytes; }),
             qPrintable("the storage served no such read: " + error));
}

} // namespace

class WrongDataTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_APPLIANCE(); }

    void wrongDataFailsTheRunNamingFileAndOffset_data()
    {
        QTest::addColumn<std::string>("engine");
        QTest::addColumn<Behaviour>("fault");
        QTest::addColumn<std::string>("what");
        for (const std::string engine : test::engines) {
            QTest::addRow("%s, zeroed", engine.c_str())
                << engine << Behaviour{.only = faultyFile, .zeroReads = true} << std::string("zeroes");
            QTest::addRow("%s, misplaced", engine.c_str())
                << engine << Behaviour{.only = faultyFile, .misplaceReads = true} << std::string("from elsewhere");
            QTest::addRow("%s, stale", engine.c_str())
                << engine << Behaviour{.only = faultyFile, .dropWrites = true} << std::string("stale");
        }
    }
    void wrongDataFailsTheRunNamingFileAndOffset()
    {
        QFETCH(const std::string, engine);
        QFETCH(const Behaviour, fault);
        QFETCH(const std::string, what);
        OnAppliance lab(engine);
        for (const int readPercent : {0, 50}) {
            lab.program(fault);
            const auto workbench =
                lab.plan(fmt::format("read_percent = {}\nrate = 2000\nduration = '300ms'", readPercent));
            QCOMPARE(workbench->run().status, 1);
            verifyFailureNames(lab, *workbench, what);
        }
    }

    void writesThatAreDroppedFromMidRunOnFailIt_data() { test::addEngineRows(); }
    void writesThatAreDroppedFromMidRunOnFailIt()
    {
        QFETCH(const std::string, engine);
        // So small that what is stale was written by this very run.
        OnAppliance lab(engine, "dataset_size = '64KiB'\nfiles = 4");
        for (const int readPercent : {0, 50}) {
            lab.program({});
            const auto workbench =
                lab.plan(fmt::format("read_percent = {}\nrate = 2000\nduration = '2s'", readPercent));
            const auto process = workbench->startAndMeasure(0.2);
            lab.program({.only = faultyFile, .dropWrites = true});
            QCOMPARE(process->wait(), 1);
            verifyFailureNames(lab, *workbench, "stale");
        }
    }

    void aMountThatGoesInMidPlanIsNotMeasured()
    {
        const Appliance appliance;
        const TempDir disk;
        std::filesystem::create_directory_symlink(appliance.mountPoint(), disk / "vendor");
        const Workbench workbench({.candidates = {disk / "vendor"},
                                   .workload = "kind = 'block'\ndataset_size = '1MiB'\nwarmup = '0s'\nduration = '3s'",
                                   .run = "repeats = 2\ninterval = '100ms'"});
        const auto process = workbench.startAndMeasure(0.1);
        std::filesystem::remove(disk / "vendor");
        std::filesystem::create_directory(disk / "vendor");
        QCOMPARE(process->wait(), 1);
        VERIFY_CONTAINS(process->errors(), "it was on fuse.feedgauge-simulated at");
        QCOMPARE(workbench.runs().size(), 1U);
    }

    void preconditioningThatIsDroppedFailsIt()
    {
        Appliance appliance;
        const std::string reads = "kind = 'block'\ndataset_size = '4MiB'\nwarmup = '0s'\nduration = '100ms'\n";
        const Workbench workbench({.candidates = {appliance.mountPoint()}, .workload = reads});
        QCOMPARE(workbench.run().status, 0);
        appliance.program({.only = faultyFile, .dropWrites = true});
        workbench.setPlan({.candidates = {appliance.mountPoint()}, .workload = reads + "precondition = 1"});
        VERIFY_CONTAINS(workbench.run().errors, "/0/2: a read of the sector at offset 0 returned stale data");
    }

    void honestStorageIsNeverAccusedThoughWorkersRace_data() { test::addEngineRows(); }
    void honestStorageIsNeverAccusedThoughWorkersRace()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine, "dataset_size = '64KiB'");
        // The tail lets writes to one block finish in another order than they began.
        lab.appliance.program({.tailShare = 0.05, .tailLatency = 10ms});
        const TempDir disk;
        for (const std::filesystem::path& candidate : {lab.appliance.mountPoint(), disk.path()}) {
            for (const char* keys : {"read_percent = 0", "read_percent = 50\nblock_size = '4KiB:50, 16KiB:50'"}) {
                const Workbench workbench(
                    {.candidates = {candidate},
                     .workload = fmt::format("kind = 'block'\nengine = '{}'\nworkers = 4\nqueue_depth = 8\n"
                                             "dataset_size = '64KiB'\nwarmup = '0s'\nduration = '400ms'\n{}",
                                             engine, keys)});
                const Outcome outcome = workbench.run();
                QVERIFY2(outcome.status == 0, outcome.errors.c_str());
                QVERIFY(workbench.runs()[0]["ops"]["write"]["bytes"] > 2 * 64 * kib);
            }
        }
    }
};

QTEST_APPLESS_MAIN(WrongDataTest)
#include "wrong_data_test.moc"
