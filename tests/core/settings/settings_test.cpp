#include "core/settings/workload_settings.h"
#include "tests/support/checks.h"

#include <set>

using namespace fg;
using namespace fg::test;

namespace {

/// "key: message" of the refusal.
std::string refusalOf(std::string_view kind, const SettingTexts& given)
{
    try {
        return "accepted as " + WorkloadSettings(kind, given).fingerprint();
    } catch (const SettingError& error) {
        return "at " + error.key() + ", " + error.what();
    }
}

std::string fingerprintOf(std::string_view kind, const SettingTexts& given)
{
    return WorkloadSettings(kind, given).fingerprint();
}

/// What a setting needs beside it to have an effect.
SettingTexts companionsOf(std::string_view key)
{
    const std::map<std::string_view, SettingTexts> companions{{"zipf_skew", {{"pattern", "zipf"}}},
                                                              {"hot_data_percent", {{"pattern", "hotspot"}}},
                                                              {"hot_request_percent", {{"pattern", "hotspot"}}},
                                                              {"arrivals", {{"rate", "5"}}},
                                                              {"require_direct", {{"engine", "cufile"}}},
                                                              {"buffer_gpus", {{"engine", "cuda"}}},
                                                              {"fsync_every", {{"read_percent", "0"}}},
                                                              {"fsync_at_end", {{"read_percent", "0"}}},
                                                              {"checkpoint.every", {{"checkpoint.size", "1GiB"}}},
                                                              {"checkpoint.mode", {{"checkpoint.size", "1GiB"}}},
                                                              {"steady_round", {{"until_steady", "true"}}}};
    return companions.contains(key) ? companions.at(key) : SettingTexts{};
}

/// A value next to the default that contradicts no other default.
std::string anotherValue(const Setting& setting)
{
    if (setting.name == "source" || setting.name == "checkpoint.size") {
        return "4096";
    }
    const std::int64_t value = setting.defaultValue();
    if (setting.type == SettingType::Choice || setting.type == SettingType::Decimal || value < 2) {
        return setting.spell(value + 1);
    }
    return setting.spell(value / 2);
}

/// For the settings of one kind to which the two rules above do not apply: the value, with what it needs.
SettingTexts exampleOf(const WorkloadKind& kind, const Setting& setting)
{
    const std::map<std::pair<std::string_view, std::string_view>, SettingTexts> examples{
        {{"checkpoint", "every"}, {{"every", "20ms"}}},
        {{"checkpoint", "warmup"}, {{"warmup", "1s"}, {"every", "20ms"}}},
        {{"checkpoint", "duration"}, {{"duration", "1s"}, {"every", "20ms"}}},
        {{"training", "meet"}, {{"meet", "node"}}},
        {{"training", "interface"}, {{"interface", "ib0"}}},
        {{"training", "collective"}, {{"collective", "1MiB"}}},
        {{"command", "command"}, {{"command", "sleep 1"}}},
        {{"trace", "file"}, {{"file", "content=0123 ranks=1 microseconds=5"}}},
        {{"trace", "warmup"}, {{"warmup", "1s"}, {"loop", "true"}}},
        {{"trace", "duration"}, {{"duration", "1s"}, {"loop", "true"}}},
        {{"trace", "until_steady"}, {{"until_steady", "true"}, {"loop", "true"}}},
        {{"trace", "steady_round"}, {{"steady_round", "1s"}, {"until_steady", "true"}, {"loop", "true"}}},
        {{"metadata", "engine"}, {{"engine", "sync"}}},
        {{"metadata", "operations"}, {{"operations", "lock"}}},
        {{"metadata", "lock_files"}, {{"lock_files", "2"}, {"operations", "lock"}}},
        {{"metadata", "lock_hold"}, {{"lock_hold", "1ms"}, {"operations", "lock"}}}};
    if (const auto example = examples.find({kind.name, setting.name}); example != examples.end()) {
        return example->second;
    }
    SettingTexts given = companionsOf(setting.name);
    given[std::string(setting.name)] = anotherValue(setting);
    return given;
}

} // namespace

class SettingsTest : public QObject {
    Q_OBJECT

private slots:
    void givenValuesReplaceDefaults()
    {
        const WorkloadSettings settings(" Block",
                                        {{"block_size", "1 MiB"}, {"pattern", "Sequential"}, {"warmup", "0"}});
        QCOMPARE(settings.size("block_size").count, 1'048'576U);
        QCOMPARE(settings.choice("pattern"), "sequential");
        QCOMPARE(settings.time("warmup"), 0s);
        QCOMPARE(settings.count("queue_depth"), 32U);
        QCOMPARE(settings.count("rate"), 0U);
        QVERIFY(!settings.texts().contains("rate"));
    }

    void refusalsNameTheKeyAndTheWayOut()
    {
        VERIFY_CONTAINS(refusalOf("blok", {}), "at kind, kind: \"blok\" is not a kind of workload. Use one of: block");
        VERIFY_CONTAINS(refusalOf("block", {{"worker", "2"}}), "The nearest known key is \"workers\"");
        VERIFY_CONTAINS(refusalOf("block", {{"read_percent", "101"}}),
                        "at read_percent, read_percent: \"101\" is out of range. Use 0 to 100.");
        VERIFY_CONTAINS(refusalOf("block", {{"rate", "0"}}), "or leave the key out");
        VERIFY_CONTAINS(refusalOf("block", {{"cache", "hot"}}), "Use one of: direct, cold, warm.");
        VERIFY_CONTAINS(refusalOf("block", {{"duration", "60"}}), "at duration");
    }

    void contradictionsAreRefused()
    {
        VERIFY_CONTAINS(refusalOf("block", {{"block_size", "4kB"}}), "at block_size, block_size: 4000 bytes");
        VERIFY_CONTAINS(refusalOf("block", {{"dataset_size", "4k"}, {"workers", "2"}}), "at dataset_size");
        VERIFY_CONTAINS(refusalOf("block", {{"queue_depth", "4096"}, {"workers", "5"}}), "is 20480");
        VERIFY_CONTAINS(refusalOf("block", {{"queue_depth", "4096"}, {"workers", "4"}}), "accepted");
        VERIFY_CONTAINS(refusalOf("block", {{"engine", "aio"}, {"cache", "cold"}}), "at engine");
        VERIFY_CONTAINS(refusalOf("training", {{"meet", "node"}, {"collective", "1MiB"}}), "at collective");
        VERIFY_CONTAINS(refusalOf("training", {{"meet", "node"}, {"interface", "ib0"}}), "at interface");
        VERIFY_CONTAINS(refusalOf("training", {{"interface", "10.0.0.1"}}), "not the name of a network interface");
        VERIFY_CONTAINS(refusalOf("training", {{"interface", "ib0; ls"}}), "not the name of a network interface");
        VERIFY_CONTAINS(refusalOf("training", {{"read_size", "6KiB"}}), "at read_size");
        VERIFY_CONTAINS(refusalOf("training", {{"gpus", "1024"}, {"readers", "17"}}), "is 17408");
        VERIFY_CONTAINS(refusalOf("training", {{"sample_size", "32MiB"}}), "for 8 GPUs, which take 2.00 GiB");
        VERIFY_CONTAINS(refusalOf("training", {{"sample_size", "32MiB"}, {"gpus", "4"}}), "accepted");
        VERIFY_CONTAINS(refusalOf("training", {{"sample_size", "4k"}, {"dataset_size", "1TiB"}}), "268435456 files");
    }

    void datasetsAreWholePagesAndWholeFiles()
    {
        QVERIFY(WorkloadSettings("block", {{"dataset_size", "1MB"}}).dataset() == (DatasetShape{1, Bytes{245 * 4096}}));
        const WorkloadSettings training(
            "training", {{"sample_size", "5000"}, {"samples_per_file", "10"}, {"dataset_size", "1020kB"}});
        QVERIFY(training.dataset() == (DatasetShape{20, Bytes{10 * 8192}}));
        QCOMPARE(WorkloadSettings("block", {{"engine", "null"}}).dataset().size().count, 0U);
    }

    void theHeadlineRestsOnWhatTellsCandidatesApart()
    {
        const auto metric = [](std::string_view kind, const SettingTexts& given) {
            return workloadKind(kind).governingMetric(WorkloadSettings(kind, given));
        };
        QCOMPARE(metric("block", {}), "read.iops");
        QCOMPARE(metric("block", {{"block_size", "1MiB"}, {"read_percent", "0"}}), "write.throughput");
        QCOMPARE(metric("block", {{"rate", "1000"}}), "read.p99");
        QCOMPARE(metric("training", {}), "gpu.stall");
    }

    // If this fails, stored runs no longer match new ones: see Setting::silentAtDefault. The values are XXH3-128 of
    // "feedgauge fingerprint 1\nblock\n\nblock_size=4096\ncache=direct\n...", written out and hashed separately.
    void fingerprintsNeverChange()
    {
        QCOMPARE(fingerprintOf("block", {}), "aa4532cada33d8a40bf2b198f4c1b48f");
        QCOMPARE(fingerprintOf("training", {{"meet", "node"}}), "9e329338f6f8d0cace80e36b962541b5");
    }

    void spellingDoesNotChangeAFingerprint()
    {
        QCOMPARE(fingerprintOf("BLOCK", {{"block_size", "4096"}, {"duration", "0.5min"}, {"engine", "Auto"}}),
                 fingerprintOf("block", {}));
    }

    void everySettingChangesTheFingerprintAndSurvivesAsText()
    {
        std::set<std::string> seen;
        for (const WorkloadKind& kind : workloadKinds()) {
            QVERIFY(seen.insert(fingerprintOf(kind.name, {})).second);
            for (const Setting& setting : kind.settings) {
                if (setting.choices.size() == 1 && setting.notation.canonical == nullptr) {
                    continue;
                }
                SettingTexts given = exampleOf(kind, setting);
                if ((setting.name == "require_direct" || setting.name == "buffer_gpus") &&
                    (kind.name == "metadata" || kind.name == "trace")) {
                    VERIFY_CONTAINS(refusalOf(kind.name, given), "no data that is meant for a GPU");
                    continue;
                }
                const WorkloadSettings changed(kind.name, given);
                given.erase(std::string(setting.name));
                seen.insert(fingerprintOf(kind.name, given));
                QVERIFY2(seen.insert(changed.fingerprint()).second, std::string(setting.name).c_str());
                QCOMPARE(fingerprintOf(kind.name, changed.texts()), changed.fingerprint());
            }
        }
    }

    void everyRangeIncludesItsEndsAndNoMore()
    {
        for (const WorkloadKind& kind : workloadKinds()) {
            for (const Setting& setting : kind.settings) {
                if (setting.type != SettingType::Choice) {
                    const std::string below = setting.spell(setting.parse(setting.least) - 1);
                    const std::string above = setting.spell(setting.parse(setting.most) + 1);
                    VERIFY_CONTAINS(errorOf([&] { return setting.parse(below); }), std::string(setting.name) + ": ");
                    VERIFY_CONTAINS(errorOf([&] { return setting.parse(above); }), "out of range");
                }
            }
        }
    }
};

QTEST_APPLESS_MAIN(SettingsTest)
#include "settings_test.moc"
