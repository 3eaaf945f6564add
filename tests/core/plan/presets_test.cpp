#include "core/measure/text.h"
#include "core/plan/presets.h"
#include "core/plan/schedule.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <fmt/core.h>

using namespace fg;
using namespace fg::test;

namespace {

// Five lines.
const std::string lab = "[[node]]\nhost = \"gpu01\"\n[[candidate]]\nname = \"A\"\npath = \"/mnt/a\"\n";

/// The keys start on line 7.
Plan planOf(const std::string& keys)
{
    return parsePlan(lab + "[[workload]]\n" + keys, "p.toml");
}

WorkloadSettings settingsOf(const std::string& keys)
{
    return planOf(keys).workloads.at(0).settings;
}

std::string refusalOf(const std::string& keys)
{
    return errorOf<BadInput>([&] { planOf(keys); });
}

std::string preset(std::string_view name)
{
    return fmt::format("preset = \"{}\"\n", name);
}

QString describe(const Plan& plan)
{
    std::string text;
    for (const NamedWorkload& each : plan.workloads) {
        text += fmt::format("{} {} {}|", each.name, each.sweptKey, each.settings.fingerprint());
    }
    return qs(text);
}

} // namespace

class PresetsTest : public QObject {
    Q_OBJECT

private slots:
    void everyPresetLoadsAndPrintsAsTheSameWorkloads()
    {
        std::set<std::string> names;
        for (const Preset& each : presets()) {
            QVERIFY2(names.insert(each.name).second, each.name.c_str());
            const Plan plan = planOf(preset(each.name));
            QVERIFY(each.isSuite() || plan.workloads.at(0).name.starts_with(each.name));
            QCOMPARE(describe(parsePlan(lab + asToml(each), "p.toml")), describe(plan));
        }
        QVERIFY(names.contains("screen") && names.contains("full"));
    }

    void trainingPresetsDemandWhatTheirModelsDo()
    {
        // Bytes per sample times the batch, over the step, in MB/s.
        const std::map<std::string, double> demands{
            {"unet3d-a100", 1613.5},  {"unet3d-h100", 3177.1},   {"unet3d-b200", 6334.6},   {"resnet50-a100", 105.4},
            {"resnet50-h100", 204.8}, {"cosmoflow-a100", 513.3}, {"cosmoflow-h100", 808.1}, {"retinanet-b200", 163.0}};
        for (const auto& [name, demand] : demands) {
            const WorkloadSettings settings = settingsOf(preset(name));
            const auto batch = static_cast<double>(settings.count("sample_size") * settings.count("batch_size"));
            VERIFY_NEAR(batch / toSeconds(settings.time("step_time")) / 1e6, demand, 0.051);
            QVERIFY(settings.time("duration") >= 500 * settings.time("step_time"));
            VERIFY_CONTAINS(presetNamed(name).help, "Modelled on MLPerf Storage; not an MLPerf result");
        }
    }

    void keysBesideAPresetOverrideItAndSweep()
    {
        const Plan plan = planOf("preset = \"UNet3D-h100\"\nbatch_size = 4\ngpus = [1, 2]\n");
        QCOMPARE(plan.workloads.size(), 2U);
        QCOMPARE(plan.workloads[1].name, "unet3d-h100 (gpus = 2)");
        QCOMPARE(plan.workloads[1].settings.count("batch_size"), 4U);
        QCOMPARE(plan.workloads[1].settings.time("step_time"), 323ms);
    }

    void whatAnOverrideMakesNeedlessGivesWay()
    {
        QCOMPARE(settingsOf(preset("unet3d-h100") + "source = \"scans\"\n").dataset().files, 0U);
        VERIFY_CONTAINS(refusalOf(preset("unet3d-h100") + "source = \"scans\"\ndataset_size = \"2TiB\"\n"),
                        ":9: dataset_size: it has no effect");
    }

    void keysBesideASuiteGoToTheMembersThatHaveThem()
    {
        const Plan plan = planOf(preset("screen") + "name = \"x\"\ngpus = 2\nduration = \"1s\"\n");
        QCOMPARE(plan.workloads.at(0).name, "x: random-read-4k");
        for (const NamedWorkload& each : plan.workloads) {
            // One checkpoint takes as long as it takes.
            QCOMPARE(each.settings.time("duration") == 1s, each.settings.kind().name != "checkpoint");
            QVERIFY(each.settings.kind().name != "training" || each.settings.count("gpus") == 2);
        }
    }

    void theScreenTakesAboutTenMinutes()
    {
        const Plan plan = planOf(preset("screen"));
        VERIFY_BETWEEN(toSeconds(timeNeeded(plan, schedule(plan))), 360, 660);
    }

    void mistakesAreNamedAtTheirLines()
    {
        VERIFY_CONTAINS(refusalOf(preset("unet-h100")), ":7: preset: \"unet-h100\" is not a preset. The nearest is "
                                                        "\"unet3d-h100\"");
        VERIFY_CONTAINS(refusalOf(preset("unet3d-h100") + "kind = \"block\"\n"), ":8: kind: unet3d-h100 is a training");
        VERIFY_CONTAINS(refusalOf(preset("unet3d-h100") + "block_size = 1\n"), ":8: unknown key \"block_size\"");
        VERIFY_CONTAINS(refusalOf(preset("screen") + "zipf_skew = 2\n"), ":8: zipf_skew: it has no effect");
        VERIFY_CONTAINS(refusalOf(preset("screen") + "gpu = 1\n"), "nearest known key is \"gpus\"");
        VERIFY_CONTAINS(refusalOf(preset("screen") + "gpus = 0\n"), "(This is in unet3d-h100.)");
        VERIFY_CONTAINS(refusalOf("sample_size = \"1KiB\"\n" + preset("retinanet-b200")), ":8: dataset_size: it takes");
    }

    void inlineTablesAreDottedSettings()
    {
        const std::string training = "kind = \"training\"\n";
        const Plan plan = planOf(training + "Checkpoint = { size = \"1GiB\", Mode = [\"sync\", \"async\"] }\n");
        QCOMPARE(plan.workloads.at(1).name, "training (checkpoint.mode = async)");
        QCOMPARE(plan.workloads.at(1).settings.count("checkpoint.size"), 1073741824U);
        QCOMPARE(settingsOf(training + "checkpoint.size = \"1GiB\"\n").fingerprint(),
                 plan.workloads[0].settings.fingerprint());
        VERIFY_CONTAINS(refusalOf(training + "[workload.checkpoint]\nsize = \"1GiB\"\nevery = \"soon\"\n"),
                        ":10: checkpoint.every: ");
        VERIFY_CONTAINS(refusalOf(training + "checkpoint = { sise = 1 }\n"),
                        ":8: unknown key \"checkpoint.sise\" in [[workload]]. The nearest known key is "
                        "\"checkpoint.size\"");
        for (const char* value : {"\"1GiB\"", "{}", "[{ size = 1 }]"}) {
            VERIFY_CONTAINS(refusalOf(training + "checkpoint = " + value), ":8: checkpoint: it takes keys of its own");
        }
    }

    void aSearchGoesToTheWorkloadsWithGpus()
    {
        const Plan suite = planOf(preset("screen") + "search = { most = 16 }\n");
        for (const NamedWorkload& each : suite.workloads) {
            QCOMPARE(each.search.has_value(), each.settings.kind().name == "training");
            QVERIFY(!each.search || (each.search->busy == 90'000 && each.settings.count("gpus") == 16));
        }
        const Plan plan = planOf(preset("unet3d-h100") + "search = { busy = 72.5 }\nreaders = [2, 4]\n");
        QCOMPARE(plan.workloads.at(1).name, "unet3d-h100 (readers = 4)");
        QCOMPARE(plan.workloads[1].search.value_or(SearchGoal{}).busy, 72'500);
        QCOMPARE(schedule(plan).size(), 22U);

        const std::string training = "kind = \"training\"\n";
        VERIFY_CONTAINS(refusalOf("kind = \"block\"\nsearch = { busy = 90 }"), ":8: search: it looks for a number");
        VERIFY_CONTAINS(refusalOf(training + "search = { busy = 90 }\ngpus = 8"), ":9: gpus: the search chooses it");
        VERIFY_CONTAINS(refusalOf(training + "search = { busy = 0.9 }"), ":8: search.busy: \"0.9\" is out of range");
        VERIFY_CONTAINS(refusalOf(training + "search = { most = [1, 2] }"), ":8: search.most: it is a list");
        VERIFY_CONTAINS(refusalOf(training + "search = true"), ":8: search: it takes keys of its own");
    }

    void spaceIncludesTwoCheckpoints()
    {
        QCOMPARE(spaceNeeded(planOf("kind = \"training\"\ncheckpoint = { size = \"4GiB\" }\n")).total.count,
                 9216 * mib);
    }

    void scratchIsAPathOnEachNode()
    {
        const auto withScratch = [](const char* path) {
            return planOf(fmt::format("kind = \"block\"\n[[node]]\nhost = \"al@n[1-2]\"\nscratch = \"{}\"\n", path));
        };
        QCOMPARE(withScratch("/nvme//{host}/").nodes.at(2).scratch, "/nvme/n2");
        QCOMPARE(withScratch("/nvme").nodes.at(0).scratch, "");
        VERIFY_CONTAINS(errorOf([&] { withScratch("nvme"); }), ":10: scratch: \"nvme\" is not absolute");
    }

    void shrinkDividesAmountsOnceAndIsRecorded()
    {
        const WorkloadSettings settings = settingsOf(preset("unet3d-h100") + "shrink = 1024\n");
        // Of 75,000 samples in 10 TiB.
        QCOMPARE(settings.dataset().files, 74U);
        QCOMPARE(settings.count("sample_size"), 143165U);
        QCOMPARE(settings.count("batch_size"), 7U);
        SettingTexts texts = settings.texts();
        QCOMPARE(texts["shrink"], "1024");
        QCOMPARE(WorkloadSettings("training", texts).texts(), texts);
        texts.erase("shrink");
        QVERIFY(WorkloadSettings("training", texts).fingerprint() != settings.fingerprint());
    }

    void shrunkSuitesFitASmallLab()
    {
        for (const char* suite : {"screen", "full"}) {
            const Plan plan = planOf(preset(suite) + "shrink = 1000\n");
            QVERIFY(spaceNeeded(plan).perNode <= Bytes{3 * gib});
            for (const NamedWorkload& each : plan.workloads) {
                QVERIFY2(each.settings.dataset().files < 50'000, each.name.c_str());
            }
        }
    }

    void everyP99ThatASuiteIsJudgedByHasTenSamplesBeyondIt()
    {
        for (const char* suite : {"screen", "full"}) {
            const Plan plan = planOf(preset(suite));
            for (const NamedWorkload& each : plan.workloads) {
                // Arrivals are random, so a thousand with five standard deviations to spare.
                QVERIFY2(!each.settings.isSet("rate") ||
                             each.settings.decimal("rate") * toSeconds(each.settings.time("duration")) > 1170,
                         each.name.c_str());
            }
        }
    }

    void shrinkSparesOnlyWhatIsGivenBesideAPreset()
    {
        const std::string keys = "shrink = 1024\ndataset_size = \"64MiB\"\n";
        QCOMPARE(settingsOf(preset("unet3d-h100") + keys).texts()["dataset_size"], "64MiB");
        QCOMPARE(settingsOf("kind = \"block\"\n" + keys).texts()["dataset_size"], "64KiB");
        VERIFY_CONTAINS(refusalOf(preset("random-read-4k") + keys), ":8: shrink: it has nothing to divide");
    }

    void shrinkGoesBelowAPageWhereASettingCan()
    {
        QCOMPARE(settingsOf(preset("kvcache-8b") + "shrink = 4096\n").count("bytes_per_token"), 32U);
    }

    void shrinkLeavesEachWorkerABlock()
    {
        VERIFY_BETWEEN(settingsOf(preset("sequential-read-1m") + "shrink = 1000000\n").count("dataset_size"), 8 * mib,
                       16 * mib);
    }

    void everyPresetShrinksByAnyFactor()
    {
        QVERIFY(holds([] {
            const Preset& chosen = presets()[*rc::gen::inRange<std::size_t>(0, presets().size())];
            const int factor = *rc::gen::resize(100, rc::gen::inRange(2, 1 << *rc::gen::inRange(2, 20)));
            const Plan whole = planOf(preset(chosen.name));
            const Plan small = planOf(preset(chosen.name) + fmt::format("shrink = {}\n", factor));
            for (std::size_t index = 0; index < whole.workloads.size(); ++index) {
                const WorkloadSettings& before = whole.workloads[index].settings;
                const WorkloadSettings& after = small.workloads.at(index).settings;
                for (const Setting& setting : before.kind().settings) {
                    if (setting.shrinks) {
                        RC_ASSERT(after.count(setting.name) <= before.count(setting.name));
                        const bool inSamples = before.kind().name == "training" && setting.name == "dataset_size";
                        const auto amountIn = [&](const WorkloadSettings& settings) {
                            return settings.count(setting.name) / (inSamples ? settings.count("sample_size") : 1);
                        };
                        RC_ASSERT(amountIn(after) >= amountIn(before) / factor);
                    }
                }
            }
        }));
    }
};

QTEST_APPLESS_MAIN(PresetsTest)
#include "presets_test.moc"
