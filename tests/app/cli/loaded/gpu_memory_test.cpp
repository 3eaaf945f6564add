#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

namespace {

const std::string reads = "kind = 'block'\nblock_size = '64KiB'\nqueue_depth = 2\ndataset_size = '8MiB'\n"
                          "warmup = '0s'\n";

/// A node with the stand-ins for these libraries, and a plan for it.
struct GpuNode {
    GpuNode(const QStringList& libraries, const std::string& workload)
        : workbench({.candidates = {storage.path()}, .workload = workload})
    {
        const fs::path folder = binary("feedgauge").parent_path() / "../tests/stand_ins";
        std::string& path = workbench.options.environment["LD_LIBRARY_PATH"];
        for (const QString& library : libraries) {
            path += (path.empty() ? "" : ":") + (folder / library.toStdString()).string();
        }
    }

    TempDir storage;
    Workbench workbench;
};

} // namespace

class GpuMemoryTest : public QObject {
    Q_OBJECT

private slots:
    void whatTheNodeLacksIsNamedAndNothingRunsInItsPlace_data()
    {
        QTest::addColumn<QStringList>("libraries");
        QTest::addColumn<QString>("gpus");
        QTest::addColumn<QString>("said");
        QTest::newRow("driver") << QStringList() << "2" << "lacks the CUDA driver (libcuda.so.1)";
        QTest::newRow("cuFile") << QStringList{"libcuda"} << "2" << "GPUDirect Storage (libcufile.so.0)";
        QTest::newRow("GPU") << QStringList{"libcuda", "libcufile"} << "0" << "lacks a GPU";
    }
    void whatTheNodeLacksIsNamedAndNothingRunsInItsPlace()
    {
        QFETCH(QStringList, libraries);
        QFETCH(QString, gpus);
        QFETCH(QString, said);
        if (libraries.size() < 2 && fs::exists("/dev/nvidiactl")) {
            QSKIP("This machine has NVIDIA's own libraries.");
        }
        GpuNode node(libraries, reads + "duration = '1s'\nengine = ['sync', 'cufile']");
        // The toolkit can be there without a driver. It is looked for below this.
        const TempDir bare;
        node.workbench.options.environment["FEEDGAUGE_PROBE_ROOT"] = bare.path();
        node.workbench.options.environment["FEEDGAUGE_STAND_IN_GPUS"] = gpus.toStdString();
        for (const Outcome& outcome :
             {node.workbench.command({"check", node.workbench.plan()}), node.workbench.run()}) {
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.output + outcome.errors, said);
        }
        QVERIFY(!fs::exists(node.workbench.evaluation()) || node.workbench.runs().empty());
        QVERIFY(fs::is_empty(node.storage.path()));
    }

    void aProvenRunIsStoredAsSimulatedWithItsGpus()
    {
        const GpuNode node({"libcuda", "libcufile"},
                           reads + "duration = '1s'\nengine = 'cufile'\nrequire_direct = true\nbuffer_gpus = 1");
        const Json run = node.workbench.measure();
        const Json& facts = run.at("nodes").at(0).at("facts");
        QCOMPARE(run.at("state"), "complete");
        QCOMPARE(run.at("simulated"), true);
        QCOMPARE(facts.at("engine"), "cufile");
        QCOMPARE(facts.at("buffers.gpu_addresses"), "0000:1b:00.0");
    }

    void aFallbackInMidRunEndsARunThatDemandsProof()
    {
        GpuNode node({"libcuda", "libcufile"}, reads + "duration = '1h'\nengine = 'cufile'\nrequire_direct = true");
        node.workbench.options.environment["FEEDGAUGE_STAND_IN_DIRECT_CALLS"] = "50";
        QCOMPARE(node.workbench.run().status, 1);
        const Json run = node.workbench.runs().at(0);
        QCOMPARE(run.at("state"), "failed");
        VERIFY_CONTAINS(run.at("error").get<std::string>(), "require_direct: cuFile fell back");
    }

    void aCommandDoesNotInheritWhereOurLogGoes()
    {
        const TempDir out;
        const GpuNode node({"libcuda", "libcufile"},
                           reads + "duration = '200ms'\nengine = 'cufile'\n[[workload]]\nname = 'after'\n" +
                               "kind = 'command'\nwarmup = '0s'\nduration = '3s'\ncommand = 'env >> " +
                               (out / "env").string() + "; sleep 1'");
        const Outcome outcome = node.workbench.command(
            {"run", node.workbench.plan(), "--store", node.workbench.evaluation(), "--allow-commands"});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        VERIFY_CONTAINS(readFile(out / "env"), "stand_ins/libcufile");
        QVERIFY(readFile(out / "env").find("CUFILE_LOGFILE_PATH") == std::string::npos);
    }
};

QTEST_GUILESS_MAIN(GpuMemoryTest)
#include "gpu_memory_test.moc"
