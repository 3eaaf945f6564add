#include "core/measure/text.h"
#include "tests/app/cli/on_appliance.h"
#include "tests/lab/fio_program.h"

using namespace fg;
using namespace fg::lab;
using enum Request::Kind;

namespace {

std::unique_ptr<Workbench> planOf(const std::string& trace, PlanParts parts)
{
    parts.workload = "kind = 'trace'\nfile = 'job.txt'\n" + parts.workload;
    parts.run = "repeats = 1\nscales = ['slice']\ninterval = '100ms'";
    auto workbench = std::make_unique<Workbench>(parts);
    writeFile(workbench->plan().parent_path() / "job.txt", trace);
    return workbench;
}

/// "R8192+4096 W0+512".
QString textOf(const std::vector<Request>& requests)
{
    std::vector<std::string> parts;
    for (const Request& request : requests) {
        if (request.kind != Sync) {
            parts.push_back(fmt::format("{}{}+{}", request.kind == Read ? 'R' : 'W', request.offset, request.bytes));
        }
    }
    return test::qs(join(parts, " "));
}

/// Of the dataset and the new files, which lie in numbered folders.
const Behaviour logged{.only = "/0/", .log = true};

} // namespace

class TraceRunsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_APPLIANCE(); }

    void theStorageGetsTheRequestsAndNoPathIsOpened_data() { test::addEngineRows(); }
    void theStorageGetsTheRequestsAndNoPathIsOpened()
    {
        QFETCH(const std::string, engine);
        Appliance appliance;
        const TempDir theirs;
        writeFile(theirs / "kept", "mine");
        const auto workbench = planOf(
            fmt::format("fio version 3 iolog\n0 {0} read 8192 4096\n100000 {1} write 4096 8192\n100000 {1} sync 0 0\n"
                        "200000 {0} write 0 4096\n600000 {0} read 10 10\n",
                        (theirs / "kept").string(), (theirs / "new").string()),
            {.candidates = {appliance.mountPoint()}, .workload = fmt::format("engine = '{}'", engine)});
        std::ignore = workbench->measure();
        remove(workbench->evaluation());
        appliance.program({}, {logged});
        const Json run = workbench->measure();

        // What was written is read back afterwards.
        VERIFY_CONTAINS("^" + textOf(appliance.requests()), "^R8192+4096 W4096+8192 W0+4096 R0+4096");
        const std::vector<Request> writes = ofKind(appliance.requests(), Write);
        VERIFY_CONTAINS(writes.at(0).path, "/scratch/");
        QCOMPARE(writes.at(1).path, ofKind(appliance.requests(), Read).at(0).path);
        QCOMPARE(run["ops"]["read"]["bytes"].get<int>(), 8192);
        QCOMPARE(run["ops"]["fsync"]["count"].get<int>(), 1);
        QVERIFY(run["seconds"].get<double>() >= 0.6);
        QCOMPARE(readFile(theirs / "kept"), "mine");
        QVERIFY(!exists(theirs / "new"));
        QVERIFY(!exists(appliance.backing() / std::filesystem::path(writes[0].path).relative_path()));
        QCOMPARE(file_size(appliance.backing() / std::filesystem::path(writes[1].path).relative_path()), 12288U);
    }

    void wrongDataFailsTheRun_data()
    {
        QTest::addColumn<std::string>("cache");
        QTest::newRow("widened") << std::string("direct");
        QTest::newRow("as it is") << std::string("cold");
    }
    void wrongDataFailsTheRun()
    {
        QFETCH(const std::string, cache);
        Appliance appliance;
        const auto workbench =
            planOf("fio version 2 iolog\nf write 700 10\nf read 100 5000\ng write 3 1000\nf read 9000 3000\n",
                   {.candidates = {appliance.mountPoint()}, .workload = fmt::format("cache = '{}'", cache)});
        QCOMPARE(workbench->measure()["ops"]["read"]["bytes"].get<int>(), cache == "cold" ? 8000 : 12288);
        remove(workbench->evaluation());
        appliance.program({}, {{.only = "/0/", .zeroReads = true}});
        const Outcome outcome = workbench->run();
        QVERIFY(outcome.status != 0);
        VERIFY_CONTAINS(outcome.output + outcome.errors, "returned zeroes");
    }

    void threeNodesTakeTwoRanksInManyPieces()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        // At several bytes each, the first rank's requests fill more than two pieces.
        std::string trace = "# DXT, file_id: 1\nX_POSIX 7 write 0 0 100 0.0 0.1\n";
        for (int index = 0; index < 150'000; ++index) {
            trace += fmt::format("X_POSIX 2 read 0 {} {} 0.0 0.0\n", index * 7919 % 100'000, 1 + (index % 2));
        }
        const Json run = planOf(trace, {.sshd = &sshd,
                                        .hosts = "node[1-3]",
                                        .candidates = {disk.path()},
                                        .workload = "timing = 'fastest'\ncache = 'warm'"})
                             ->measure();
        QCOMPARE(run["ops"]["read"]["count"].get<int>(), 300'000);
        QCOMPARE(run["ops"]["read"]["bytes"].get<int>(), 450'000);
        QCOMPARE(run["ops"]["write"]["bytes"].get<int>(), 100);
    }

    void anIologOfRealFioIsServedAsFiosOwnRunWas()
    {
        REQUIRE_LAB(fioObstacle());
        Appliance appliance;
        const TempDir folder;
        writeFile(appliance.backing() / "0/data", std::string(4 * mib, 'x'));
        appliance.program({}, {logged});
        QCOMPARE(run({fioProgram(), "--name=job", "--filename=" + (appliance.mountPoint() / "0/data").string(),
                      "--size=4m", "--direct=1", "--rw=randrw", "--bsrange=4k-64k", "--number_ios=50",
                      "--write_iolog=" + (folder / "log").string()})
                     .status,
                 0);
        const QString byFio = textOf(appliance.requests());
        QCOMPARE(byFio.count('+'), 50);

        const auto workbench = planOf(readFile(folder / "log"), {.candidates = {appliance.mountPoint()}});
        std::ignore = workbench->measure();
        remove(workbench->evaluation());
        appliance.program({}, {logged});
        std::ignore = workbench->measure();
        VERIFY_CONTAINS("^" + textOf(appliance.requests()), "^" + byFio);
    }

    void checkKnowsTheSpaceAndTheWidening()
    {
        const Appliance appliance({.freeSpace = Bytes{64 * mib}});
        const auto checked = [&](std::uint64_t offset) {
            const auto workbench = planOf(fmt::format("fio version 2 iolog\nf read {} 1\n", offset),
                                          {.candidates = {appliance.mountPoint()}});
            const Outcome outcome = workbench->command({"check", workbench->plan()});
            return fmt::format("status {} {}{}", outcome.status, outcome.output, outcome.errors);
        };
        const std::string fits = checked(0);
        VERIFY_CONTAINS(fits, "status 0");
        VERIFY_CONTAINS(fits, "1 of the trace's 1 request is widened");
        VERIFY_CONTAINS(checked((100 * mib) - 1), "it needs 100 MiB");
    }
};

QTEST_GUILESS_MAIN(TraceRunsTest)
#include "trace_runs_test.moc"
