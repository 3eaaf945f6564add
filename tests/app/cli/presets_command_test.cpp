#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::lab;

class PresetsCommandTest : public QObject {
    Q_OBJECT

private slots:
    void presetsAreListedAndPrinted()
    {
        const Workbench workbench({.candidates = {"/mnt/a"}, .workload = "preset = 'unet3d-h100'"});
        VERIFY_CONTAINS(workbench.command({"presets"}).output, "retinanet-b200");
        QCOMPARE(workbench.json({"presets"})["presets"].back()["kind"], "suite");
        QCOMPARE(workbench.json({"presets", "unet3d-h100"})["presets"][0]["workloads"][0]["settings"]["step_time"],
                 "323ms");

        writeFile(workbench.plan(), readFile(workbench.plan()) + workbench.command({"presets", "unet3d-h100"}).output);
        const Json workloads = workbench.json({"plan", workbench.plan()})["workloads"];
        QCOMPARE(workloads.at(1)["settings"], workloads.at(0)["settings"]);

        VERIFY_CONTAINS(workbench.command({"presets"}).output, "Can one tenant slow another?");
        writeFile(workbench.plan(), readFile(workbench.plan()) + workbench.command({"presets", "pull-a-link"}).output);
        QCOMPARE(workbench.json({"plan", workbench.plan()})["scenarios"][0]["fault"]["by"], "manual");

        const Outcome unknown = workbench.command({"presets", "resnet-h100"});
        QCOMPARE(unknown.status, 2);
        VERIFY_CONTAINS(unknown.errors, "The nearest is \"resnet50-h100\"");
    }

    void aShrunkPresetRunsAndSaysSo()
    {
        const TempDir folder;
        const Workbench workbench({.candidates = {folder.path()},
                                   .workload = "preset = 'read-latency-4k'\nshrink = 65536\ncache = 'warm'\n"
                                               "warmup = 0\nduration = '200ms'"});
        VERIFY_CONTAINS(workbench.command({"plan", workbench.plan()}).output, "65536×");
        VERIFY_CONTAINS(workbench.measure()["caveats"].dump(), "Shrunk 65536 times");
        QCOMPARE(readDataset(folder.path()).size(), 4 * mib);
    }
};

QTEST_APPLESS_MAIN(PresetsCommandTest)
#include "presets_command_test.moc"
