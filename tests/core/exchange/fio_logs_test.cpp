#include "core/exchange/fio/bins.h"
#include "core/measure/packing.h"
#include "tests/core/exchange/fio_outputs.h"
#include "tests/lab/fio_program.h"
#include "tests/lab/require.h"
#include "tests/support/samples.h"

#include <QProcess>
#include <QTemporaryDir>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

const JsonJob twoJobs{.options = R"(, "numjobs" : "2", "write_lat_log" : "/logs/x", "write_iops_log" : "x")"};

const Tally& readsIn(const ForeignRun& run, std::size_t tick)
{
    return run.ticks.at(tick).ops.at("read");
}

} // namespace

class FioLogsTest : public QObject {
    Q_OBJECT

private slots:
    void binsHaveTheValuesThatFioPrints()
    {
        QCOMPARE(middleOfFioBins(127), 127U);
        QCOMPARE(middleOfFioBins(128), 129U);
        QCOMPARE(middleOfFioBins(fioBinCount - 1), 17'112'760'320U);
        QCOMPARE(middleOfFioBins(oldFioBinCount - 1), 16'711'680U);
        QCOMPARE(middleOfFioBins(320, 64), 1536U);
    }

    void anyBinsMakeAHistogramThatCanBeStored()
    {
        QVERIFY(holds([] {
            std::vector<FioBin> bins;
            for (const std::size_t bin : *rc::gen::nonEmpty(rc::gen::container<std::set<std::size_t>>(
                     rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, fioBinCount))))) {
                bins.push_back({middleOfFioBins(bin), 3});
            }
            const Histogram histogram =
                histogramOf(bins, std::nullopt, static_cast<double>(*rc::gen::arbitrary<std::uint32_t>()));
            RC_ASSERT(histogram.count() == 3 * bins.size());
            Packer packer;
            histogram.pack(packer);
            Unpacker unpacker(packer.bytes());
            RC_ASSERT(Histogram::unpack(unpacker) == histogram);
            RC_ASSERT(std::abs(histogramOf(bins).percentile(0.0001)->count() -
                               static_cast<std::int64_t>(bins.front().middle)) <= 1);
        }));
    }

    void logsOfRequestsPoolWhatTheResultCannot()
    {
        const ForeignRun run = readFio({{"x_clat.1.log", logRows(0, 9999, 1, "1000, 0, 4096, 0")},
                                        {"out", jsonOutput({twoJobs, twoJobs})},
                                        {"x_slat.1.log", ""},
                                        {"x_clat.2.log", logRows(0, 8999, 1, "1000, 0, 4096, 0") +
                                                             logRows(9000, 9999, 1, "800000, 0, 4096, 0")}})
                                   .runs.at(0);
        QCOMPARE(run.ticks.size(), 10U);
        QVERIFY(run.ticks[9].tick == 9 && run.ticks[9].length == 1s);
        QVERIFY(readsIn(run, 8).count == 2000 && readsIn(run, 8).bytes == 8'192'000 &&
                readsIn(run, 8).latency.max() == 1us);
        QCOMPARE(readsIn(run, 9).latency.max(), 800us);
        QCOMPARE(run.ops.at("read").latency.percentile(99), 800us);
        QCOMPARE(run.sources, (std::vector<std::size_t>{1, 0, 3}));
    }

    void logsThatAreTooFewOrDoNotFitGiveNoTicks()
    {
        const std::string log = logRows(0, 9999, 2, "1000, 0, 4096, 0");
        const ForeignRun few = readFio({{"out", jsonOutput({twoJobs, twoJobs})}, {"x_lat.1.log", log}}).runs.at(0);
        VERIFY_CONTAINS(remarksOn(few), "only 1 of its 2 jobs");
        const ForeignRun other =
            readFio({{"out", jsonOutput({twoJobs, twoJobs})}, {"x_lat.1.log", log}, {"x_lat.2.log", log}}).runs.at(0);
        VERIFY_CONTAINS(remarksOn(other), "they have 10000 read requests, and it has 20000");
        QVERIFY(few.ticks.empty() && other.ticks.empty());
    }

    void aLogGoesToTheGroupAndFolderThatWroteIt()
    {
        const JsonJob first{.name = "a", .options = R"(, "write_lat_log" : "x")"};
        const JsonJob second{.name = "b", .group = 1, .options = first.options};
        const std::string log = logRows(0, 9999, 1, "1000, 0, 4096, 0");
        const ForeignResults results = readFio({{"p/out", jsonOutput({first, second})},
                                                {"q/out", jsonOutput({first, second}, 90)},
                                                {"q/logs/x_lat.2.log", log},
                                                {"q/y_lat.1.log", log}});
        std::vector<std::size_t> ticks;
        std::ranges::transform(results.runs, std::back_inserter(ticks),
                               [](const ForeignRun& run) { return run.ticks.size(); });
        QCOMPARE(ticks, (std::vector<std::size_t>{0, 0, 0, 10, 10}));
        VERIFY_CONTAINS(results.notes.at(0), "q/y_lat.1.log and the logs beside it are a run of their own");
    }

    void averagesNeverBecomePercentiles()
    {
        const std::string means = logRows(1001, 9001, 1000, "2000, 0, 0, 0") + "10000, 12000, 0, 0, 0\n";
        const std::string iops = logRows(1000, 4000, 1000, "1250, 0, 0, 0") + "7000, 500, 0, 0, 0\n" +
                                 logRows(8000, 10'000, 1000, "1100, 0, 0, 0");
        const ForeignRun run =
            readFio({{"out", jsonOutput({{.options = R"(, "write_iops_log" : "y", "write_lat_log" : "x")"}})},
                     {"x_lat.1.log", means},
                     {"y_iops.1.log", iops}})
                .runs.at(0);
        QCOMPARE(run.ticks.size(), 10U);
        QVERIFY(readsIn(run, 3).count == 1250 && readsIn(run, 5).count == 500 && readsIn(run, 5).bytes == 2'048'000);
        QCOMPARE(readsIn(run, 5).latency.count(), 0U);
        VERIFY_CONTAINS(remarksOn(run), "12.0 µs at most, in 10 windows");

        const ForeignRun alone = readFio({{"x_lat.1.log", means}}).runs.at(0);
        const ForeignOperation& read = alone.ops.at("read");
        QVERIFY(read.mean == 3000 && !read.iops && !read.max && read.percentiles.empty() && read.latency.count() == 0);
        QVERIFY(alone.ticks.empty() && alone.seconds == 10);
    }

    void histogramLogsOfAnyCoarsenessAndAge()
    {
        // Bin 960 starts at 2^20.
        for (const auto& [bins, coarseness, unit] :
             {std::tuple(fioBinCount, 0, 1), {fioBinCount, 4, 1}, {oldFioBinCount, 1, 1000}}) {
            const auto row = [&, columns = bins >> coarseness, column = 960U >> coarseness](int time, int count) {
                return histogramRow(time, columns, {{column, count}});
            };
            const ForeignRun run = readFio({{"x_clat_hist.1.log", row(1002, 100) + row(2003, 100) + row(3002, 100) +
                                                                      row(6001, 40) + row(7002, 10)}})
                                       .runs.at(0);
            QCOMPARE(run.ticks.size(), 7U);
            QVERIFY(readsIn(run, 3).count == 40 && run.ticks[4].ops.empty() && readsIn(run, 6).bytes == 40'960);
            const double middle = (1 << 20) * (1 + ((1 << coarseness) / 128.0)) * unit;
            VERIFY_NEAR(readsIn(run, 0).latency.percentile(99)->count(), middle, 1);
            QVERIFY(run.ops.at("read").count == 350U && !run.ops.at("read").max);
            QCOMPARE(run.ops.at("read").latency.count(), coarseness > 1 ? 0U : 350U);
            QCOMPARE(qs(remarksOn(run)).contains("can be off by 12%"), coarseness > 1);
        }
    }

    void aServersHistogramsAreMended()
    {
        // Each window had 50 requests.
        const std::string log = histogramRow(500, 29, {{9, 50}}) + histogramRow(1000, 29, {{10, 50}}) +
                                histogramRow(1500, 29, {{9, 50}, {11, 50}}) + histogramRow(2000, 29, {{10, 100}});
        const ForeignRun run = readFio({{"x_clat_hist.1.log.gpu01", log}, {"x_clat_hist.1.log.gpu02", log}}).runs.at(0);
        QVERIFY(run.ops.at("read").iops == 200 && run.nodeCount == 2U);
        QCOMPARE(readFio({{"x_clat_hist.1.log", log}}).runs.at(0).ops.at("read").count, 300U);
    }

    void logsAreReadInAllTheirForms()
    {
        const ForeignRun dated =
            readFio({{"x_lat.log", "$ cat x_lat.log\n" +
                                       logRows(1'700'000'000'000, 1'700'000'002'000, 10, "5000, 1, 512, 8192, 0x0000") +
                                       "\n$ "}})
                .runs.at(0);
        QVERIFY(dated.startedAt == "2023-11-14T22:13:20Z" && dated.ticks.size() == 20 &&
                dated.ops.at("write").count == 201U);
        QCOMPARE(
            readFio({{"x_lat.1.log", logRows(500, 1500, 500, "7000, 90000, 0, 0, 0")}}).runs.at(0).ops.at("read").mean,
            7000);
        const ForeignRun old =
            readFio({{"out", oldText}, {"seq_clat.1.log", logRows(1000, 199'000, 2000, "300, 1, 1048576")}}).runs.at(0);
        QCOMPARE(old.ops.at("write").latency.max(), 300us);
        QVERIFY(readFio({{"x_lat.1.log", "0, 5, 0, 512\n9000000000, 5, 0, 512\n"}}).runs.at(0).ticks.size() <= 10'000);
    }

    void aBadLogNamesItsLine()
    {
        const std::string rows = logRows(0, 2, 1, "1000, 0, 4096, 0");
        VERIFY_CONTAINS(fioRefusal(rows + "3, 10", "x_lat.1.log"), "x_lat.1.log:4: the log is cut off");
        VERIFY_CONTAINS(fioRefusal(rows + "oops\n" + rows, "x_lat.1.log"), "x_lat.1.log:4: the log has \"oops\"");
        VERIFY_CONTAINS(fioRefusal(histogramRow(1, 500, {}), "x_clat_hist.1.log"), "503 columns");
        VERIFY_CONTAINS(fioRefusal(rows, "renamed.txt"), "only its name tells");
        VERIFY_CONTAINS(fioRefusal("", "x_slat.1.log"), "is empty");
    }

    void damageGivesNothingButBadInput()
    {
        const std::string bins = histogramRow(500, 29, {{9, 50}}) + histogramRow(1000, 29, {{28, 50}});
        for (const auto& log : NamedTexts{{"x_lat.1.log", logRows(0, 9000, 90, "1000, 0, 4096, 0")},
                                          {"x_bw.1.log", logRows(500, 9000, 500, "9000, 1, 0, 0")},
                                          {"x_clat_hist.1.log.a", bins + bins}}) {
            QVERIFY(holds([&] {
                try {
                    const ForeignRun run = readFio({{log.first, mangled(log.second)}}).runs.at(0);
                    RC_ASSERT(run.ticks.size() <= 10'000U);
                } catch (const BadInput& error) {
                    RC_ASSERT(qs(error.what()).contains("x_"));
                }
            }));
        }
    }

    void realFioAgreesWithItselfInEveryForm()
    {
        REQUIRE_LAB(lab::fioObstacle());
        const QTemporaryDir folder;
        QProcess fio;
        fio.setWorkingDirectory(folder.path());
        fio.start(
            QString::fromStdString(lab::fioProgram()),
            QString(
                "--output-format=normal,json+ --output=out --filename=data --size=2m --rate_iops=1000 "
                "--write_lat_log=x "
                "--lat_percentiles=1 --name=in --rw=randread --numjobs=2 --name=back --stonewall --rw=write --bs=8k")
                .split(' '));
        QVERIFY(fio.waitForFinished(120'000) && fio.exitCode() == 0);
        NamedTexts files;
        for (const fs::path& file : fs::directory_iterator(folder.path().toStdString())) {
            if (file.filename() != "data") {
                files.emplace_back(file.filename(), readSource(file).text);
            }
        }
        const std::vector<ForeignRun> runs = readFio(files).runs;
        QCOMPARE(runs.size(), 2U);
        QVERIFY(runs[0].ops.at("read").count == 1024U && runs[0].ops.at("read").latency.count() == 1024 &&
                !runs[0].ticks.empty());
        const ForeignOperation& json = runs[1].ops.at("write");
        QVERIFY(json.bytes == 2U * mib && !runs[1].ticks.empty());
        VERIFY_NEAR(json.latency.percentile(50)->count(), json.percentiles.at(50), 0.016 * json.percentiles.at(50));

        const std::string both = readSource(folder.filePath("out").toStdString()).text;
        const ForeignOperation text =
            fioRuns(both.substr(0, both.find("{\n")) + both.substr(both.find("\n}\n") + 3)).at(1).ops.at("write");
        QVERIFY(text.count == 256U && text.bytes == json.bytes);
        VERIFY_NEAR(*text.mean, *json.mean, 0.01 * *json.mean);
        const ForeignOperation logged =
            readFio({{"x_lat.3.log", readSource(folder.filePath("x_lat.3.log").toStdString()).text}})
                .runs.at(0)
                .ops.at("write");
        QVERIFY(logged.count == 256U && logged.max == json.max);
    }
};

QTEST_GUILESS_MAIN(FioLogsTest)
#include "fio_logs_test.moc"
