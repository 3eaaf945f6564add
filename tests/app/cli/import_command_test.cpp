#include "tests/lab/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/samples.h"

#include <map>

using namespace fg;
using namespace fg::lab;

namespace {

Json imported(const Workbench& workbench, const std::filesystem::path& source)
{
    return workbench.json({"import", workbench.evaluation(), source, "--candidate", "V"});
}

/// Where a key of EXPECTED.tsv lies in a run of `results --json`. Empty for what the readers' own tests cover.
std::string pointerOf(const test::ExpectedValue& row)
{
    static const std::map<std::string, std::string> pointers{{"read_iops", "/ops/read/iops"},
                                                             {"write_iops", "/ops/write/iops"},
                                                             {"read_bytes_per_s", "/ops/read/bytes_per_s"},
                                                             {"write_bytes_per_s", "/ops/write/bytes_per_s"},
                                                             {"bytes_per_s", "/ops/read/bytes_per_s"},
                                                             {"write_p99_ns", "/ops/write/latency_ns/p99"},
                                                             {"accelerators", "/gpu/count"},
                                                             {"hosts", "/import/node_count"}};
    return pointers.contains(row.key) ? pointers.at(row.key) : "";
}

} // namespace

class ImportCommandTest : public QObject {
    Q_OBJECT

private slots:
    void scriptsGetNullForWhatIsNotStated()
    {
        const TempDir folder;
        const Workbench workbench({.candidates = {folder.path()}});
        writeFile(folder / "io500.txt", "[RESULT]       ior-easy-read       12.500000 GiB/s : time 310.000 seconds\n"
                                        "[SCORE ] Bandwidth 12.500000 GiB/s : IOPS 1.000000 kiops : TOTAL 3.535534\n");
        QCOMPARE(imported(workbench, folder / "io500.txt")["added"], Json::array({1}));
        QCOMPARE(imported(workbench, folder / "io500.txt")["already_there"], 1);
        const Json run = workbench.runs().at(0);
        QCOMPARE(run["source"], "imported");
        QCOMPARE(run["ops"]["read"]["bytes_per_s"], 12.5 * 1024 * 1024 * 1024);
        QCOMPARE(run["import"]["files"][0]["name"], "io500.txt");
        for (const char* unknown : {"/ops/read/count", "/ops/read/errors", "/ops/read/latency_ns/p99", "/fingerprint",
                                    "/started_at", "/gpu", "/data/checked", "/import/node_count"}) {
            QVERIFY2(run.at(Json::json_pointer(unknown)).is_null(), unknown);
        }
        QVERIFY(run["nodes"].empty());
        for (std::vector<std::string> command :
             {std::vector<std::string>{"results"}, {"compare"}, {"decide"}, {"explain", "1"}}) {
            command.insert(command.begin() + 1, workbench.evaluation());
            const Outcome outcome = workbench.command(command);
            QCOMPARE(outcome.status, 0);
            VERIFY_CONTAINS(outcome.output, "imported");
            VERIFY_CONTAINS(outcome.output, "12.5 GiB/s");
        }
    }

    void aRefusalOrADryRunMakesNoFile()
    {
        const TempDir folder;
        const Workbench workbench({.candidates = {folder.path()}});
        writeFile(folder / "claims.csv", "name,iops\nPeak,1000000\n");
        const Outcome refused = workbench.command(
            {"import", workbench.evaluation(), folder / "claims.csv", workbench.plan(), "--candidate", "V"});
        QCOMPARE(refused.status, 2);
        const Outcome dry = workbench.command(
            {"import", workbench.evaluation(), folder / "claims.csv", "--candidate", "V", "--dry-run"});
        VERIFY_CONTAINS(dry.output, "Peak");
        QVERIFY(!std::filesystem::exists(workbench.evaluation()));
    }

    void publicSamplesKeepTheirValuesThroughTheStore()
    {
        if (test::expectedOf("fio").empty()) {
            QSKIP("The samples are not here: set FEEDGAUGE_SAMPLES.");
        }
        for (const char* name : {"fio-json/fio-3.19-eight-jobs-24h.txt", "fio-json/fio-3.33-jsonplus-interrupted.json",
                                 "fio-json/fio-3.7-client-server.txt", "fio-text/fio-3.1-sync-write-excerpt.txt",
                                 "mlperf/v1.0-unet3d-huawei-51hosts.summary.json", "elbencho/cori-iops-direct.out"}) {
            const TempDir folder;
            const Workbench workbench({.candidates = {folder.path()}});
            imported(workbench, test::samplePath(name));
            const Json runs = workbench.runs();
            std::size_t checked = 0;
            for (const test::ExpectedValue& row : test::expectedOf(name)) {
                const Json::json_pointer pointer(pointerOf(row));
                if (pointer.empty()) {
                    continue;
                }
                const auto run = std::ranges::find_if(runs, [&](const Json& each) { return each.contains(pointer); });
                QVERIFY2(run != runs.end(), qPrintable(test::qs(row.file + ' ' + row.key)));
                if (row.value == "not-poolable") {
                    QVERIFY(run->at(pointer).is_null());
                } else {
                    VERIFY_NEAR(run->at(pointer).get<double>() / std::stod(row.value), 1, 1e-4);
                }
                ++checked;
            }
            QVERIFY2(checked >= 2, name);
        }
    }
};

QTEST_GUILESS_MAIN(ImportCommandTest)
#include "import_command_test.moc"
