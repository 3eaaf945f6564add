#include "core/exchange/conversion.h"
#include "core/exchange/fio/job_file.h"
#include "core/exchange/fio/job_values.h"
#include "core/exchange/fio/job_writing.h"
#include "core/plan/plan.h"
#include "tests/support/checks.h"
#include "tests/support/samples.h"

#include <QObject>

#include <fmt/core.h>

#include <set>

namespace fg {
namespace {

using test::errorOf;
using test::qs;

const std::string twoJobs = "[global]\nioengine=libaio\ndirect=1\nsize=1g\nruntime=2m\ntime_based\n\n"
                            "[reads] ; the corner\nrw=randread\nbs=8k\niodepth=16\nnumjobs=4\nnorandommap\n\n"
                            "[writes]\nstonewall\nrw=write\nblocksize=1m # large\nexec_prerun=touch ran\n"
                            "filename=/dev/nvme9n9\nthinktime=100\n";

const std::string unet =
    "model:\n  name: scans\n  model_size: 500000000\nframework: pytorch\nworkflow:\n  train: True\n"
    "  checkpoint: False\ndataset:\n  data_folder: /private/scans\n  num_files_train: 200\n"
    "  record_length_bytes: 146600628\n  record_length_bytes_stdev: 68341808\nreader:\n"
    "  batch_size: 7\n  read_threads: 4\n  prefetch_size: 12\n  preprocess_time: 0.01\ntrain:\n"
    "  epochs: 5\n  computation_time: 0.323\n";

Conversion converted(const std::string& text, const JobVariables& variables = {})
{
    return convertSource(sourceFrom("job.fio", text), variables);
}

Plan planOf(const Conversion& conversion)
{
    return parsePlan("[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '/mnt/a'\n" + tablesOf(conversion),
                     "plan.toml");
}

/// "bs=4k rw=read".
std::vector<FioOption> optionsOf(std::string_view words)
{
    return readFioJobFile(sourceFrom("job.fio", "[job]\nkb_base=1024\nrw=read\n" + replaceAll(words, " ", "\n") + "\n"))
        .jobs.at(0)
        .options;
}

/// Those of `settings` that `like` names, in its form: "pattern=random; workers=2".
std::string chosen(const SettingTexts& settings, std::string_view like)
{
    std::vector<std::string> parts;
    for (const std::string_view part : split(like, ';')) {
        const std::string key(trim(part.substr(0, part.find('='))));
        parts.push_back(key + "=" + (settings.contains(key) ? settings.at(key) : ""));
    }
    return join(parts, "; ");
}

#define VERIFY_SETTINGS(settings, expected) QCOMPARE(qs(chosen(settings, expected)), qs(expected))

std::string oneOf(std::vector<std::string> values)
{
    return *rc::gen::elementOf(std::move(values));
}

/// Any mixture, of which some contradict themselves.
SettingTexts anyBlockSettings()
{
    SettingTexts texts{{"pattern", oneOf({"random", "sequential", "shuffled", "zipf", "hotspot"})},
                       {"read_percent", oneOf({"100", "0", "70", "33"})},
                       {"block_size", oneOf({"4KiB", "512B", "1MiB", "56KiB", "4KiB:70, 64KiB:30"})},
                       {"queue_depth", oneOf({"1", "7", "32"})},
                       {"workers", oneOf({"1", "3", "16"})},
                       {"dataset_size", oneOf({"1GiB", "100MB", "3TiB"})},
                       {"files", oneOf({"", "", "1", "5", "64"})},
                       {"rate", oneOf({"", "", "20000", "999983", "40GB/s"})},
                       {"cache", oneOf({"direct", "direct", "cold", "warm"})},
                       {"engine", oneOf({"auto", "auto", "io_uring", "aio", "sync", "null"})},
                       {"pin", oneOf({"auto", "none", "0-3,8"})},
                       {"compression_ratio", oneOf({"1", "2", "2.7"})},
                       {"dedup_ratio", oneOf({"1", "3", "100"})},
                       {"precondition", oneOf({"0", "2"})},
                       {"shrink", oneOf({"1", "10"})},
                       {"warmup", oneOf({"0s", "250ms", "1min"})},
                       {"duration", oneOf({"1.5s", "2h"})}};
    const auto maybe = [&](const char* key, bool applies, std::vector<std::string> values) {
        texts[key] = applies ? oneOf(std::move(values)) : "";
    };
    maybe("zipf_skew", texts["pattern"] == "zipf", {"", "1", "0.99"});
    maybe("hot_request_percent", texts["pattern"] == "hotspot", {"", "100", "60"});
    maybe("arrivals", texts["rate"] == "999983", {"", "poisson"});
    maybe("fsync_every", texts["read_percent"] != "100", {"", "16"});
    maybe("fsync_at_end", texts["read_percent"] != "100", {"", "true"});
    maybe("poll", texts["engine"] == "io_uring", {"", "spin", "device"});
    std::erase_if(texts, [](const auto& entry) { return entry.second.empty(); });
    return texts;
}

std::vector<FioOption> edited(std::vector<FioOption> options, const FioOption& option)
{
    std::erase_if(options, [&](const FioOption& each) { return each.name == option.name; });
    if (option.value != "gone") {
        options.push_back(option);
    }
    return options;
}

} // namespace

class ConversionTest : public QObject {
    Q_OBJECT

private slots:
    // The numbers are those that `fio --parse-only --debug=parse` prints for fio 3.41.
    void valuesAreReadAsFioReadsThem()
    {
        QCOMPARE(fioNumber("4k"), 4096U);
        QCOMPARE(fioNumber("1Mi"), 1'048'576U);
        QCOMPARE(fioNumber("1mb"), 1'048'576U);
        QCOMPARE(fioNumber("1MiB"), 1'000'000U);
        QCOMPARE(fioNumber("1MiB", 1000), 1'048'576U);
        QCOMPARE(fioNumber("0x1000"), 4096U);
        QCOMPARE(fioNumber("(2 + 3 * 2^10 - 7/2)"), 3071U);
        for (const char* misread : {"1.5m", "4 k", "2*1000", "-1", "", "(1/0)", "(1", "99999999p", "${BS}"}) {
            QVERIFY2(!fioNumber(misread), misread);
        }
        QVERIFY(fioTime("2m") == 120s && fioTime("1500ms") == 1500ms && fioTime("60") == 60s);
        QVERIFY(!fioTime("2min") && !fioTime("99999999999d"));
    }

    void optionsBecomeSettings_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("others");
        const auto row = [](const char* options, const char* settings, const char* others = "") {
            QTest::newRow(options) << options << settings << others;
        };
        row("size=1g", "pattern=sequential; block_size=4KiB; queue_depth=1; cache=cold; engine=sync; warmup=0s");
        row("rw=randread filename=a iodepth=32 numjobs=512", "queue_depth=2; workers=256");
        row("ioengine=libaio iodepth=32", "queue_depth=32; engine=", "ioengine=libaio");
        row("direct=1 buffered=1 pre_read=1", "cache=warm");
        row("buffered=1 direct=1", "cache=direct");
        row("readwrite=randrw rwmixread=10 rwmixwrite=30", "pattern=random; read_percent=70");
        row("rw=randrw", "read_percent=50");
        row("rw='randwrite' bs=\"8k\"", "read_percent=0; block_size=8KiB");
        row("size=2g numjobs=4 nrfiles=2", "dataset_size=8GiB; files=8");
        row("rw=randread size=2g numjobs=4 filename=a:b\\:c", "dataset_size=2GiB; files=2");
        row("size=2g numjobs=4 filename=a offset_increment=2g", "dataset_size=8GiB; files=1");
        row("size=2g numjobs=4 filename=a", "dataset_size=2GiB", "numjobs=4");
        row("filesize=10m nrfiles=100000", "dataset_size=1000000MiB; files=", "nrfiles=100000");
        row("size=50%", "dataset_size=", "size=50%");
        row("bssplit=64k/:4k/50:16k/", "block_size=4KiB:50, 16KiB:25, 64KiB:25");
        row("bssplit=4k/50:8k/60", "block_size=", "bssplit=4k/50:8k/60");
        row("bsrange=4k-16k", "block_size=4KiB:25, 8KiB:25, 12KiB:25, 16KiB:25");
        row("rw=write bs=4k,64k", "block_size=64KiB");
        row("rw=rw bs=4k,64k", "block_size=4KiB", "bs=4k,64k");
        row("bs=1MiB", "block_size=976KiB", "bs=1MiB");
        row("rate_iops=250 numjobs=4 rate_process=poisson", "rate=1000; arrivals=poisson");
        row("rate_iops=0", "rate=");
        row("rate=10m numjobs=2", "rate=20MiB/s");
        // Real fio gives 500 of each here.
        row("rw=randrw rwmixread=70 rate_iops=500", "rate=1000; read_percent=50");
        row("rw=randrw rate_iops=,500", "rate=", "rate_iops=,500");
        row("rw=randread random_distribution=zipf:0.8", "pattern=zipf; zipf_skew=0.8");
        row("rw=randread random_distribution=zoned:90/10:10/90", "hot_request_percent=90; hot_data_percent=10");
        row("rw=randread random_distribution=pareto:0.9", "pattern=random", "random_distribution=pareto:0.9");
        row("rw=write fsync=8 end_fsync=1 buffer_compress_percentage=50 dedupe_percentage=75",
            "fsync_every=8; fsync_at_end=true; compression_ratio=2; dedup_ratio=4");
        row("fsync=8 verify=0 loops=1 group_reporting", "fsync_every=");
        row("ioengine=io_uring iodepth=9999 direct=1 hipri", "queue_depth=4096; poll=device", "iodepth=9999");
        row("runtime=1ms ramp_time=2m", "duration=; warmup=2min", "runtime=1ms");
    }

    void optionsBecomeSettings()
    {
        QFETCH(QString, options);
        QFETCH(QString, settings);
        QFETCH(QString, others);
        const FioJobSettings job = blockSettingsOf(optionsOf(options.toStdString()));
        VERIFY_SETTINGS(job.settings, settings.toStdString());
        QCOMPARE(qs(join(job.otherOptions(), " ")), others);
    }

    void aJobThatEndsBySizeHasNoKnownDuration()
    {
        QCOMPARE(qs(join(blockSettingsOf(optionsOf("size=1g runtime=60")).unknown, " ")), "duration");
        QVERIFY(blockSettingsOf(optionsOf("size=1g runtime=60 time_based")).unknown.empty());
    }

    void whatIsNotCarriedOverIsListedAndNoPlaceOrCommandIsCopied()
    {
        const Conversion conversion = converted(twoJobs + "include other.fio\n");
        const Plan plan = planOf(conversion);
        QCOMPARE(plan.workloads.size(), 2U);
        VERIFY_SETTINGS(plan.workloads[0].settings.texts(),
                        "block_size=8KiB; queue_depth=16; workers=4; dataset_size=4GiB; duration=2min; engine=aio");
        VERIFY_SETTINGS(plan.workloads[1].settings.texts(), "pattern=sequential; read_percent=0; block_size=1MiB");
        VERIFY_CONTAINS(describe(conversion), "Not carried over: exec_prerun, filename, thinktime, include.");
        VERIFY_CONTAINS(tablesOf(conversion), "thinktime=100: no setting stands for it");
        QVERIFY(!qs(tablesOf(conversion)).contains("nvme9") && !qs(tablesOf(conversion)).contains("touch"));
    }

    void jobsWithoutAStonewallBetweenThemBecomeAMix()
    {
        const Plan plan = planOf(converted("[a]\nrw=read\n[b]\nnew_group\n[global]\nbs=8k\n[c]\nwait_for_previous\n"
                                           "[A]\nstonewall=0\n[d]\nstonewall\nrw=trim\n"));
        std::vector<std::string> names;
        for (const NamedWorkload& workload : plan.workloads) {
            for (const NamedWorkload& stream : workload.streams()) {
                names.push_back(stream.name + " " + stream.settings.texts()["block_size"]);
            }
        }
        QCOMPARE(qs(join(names, ", ")), "a 4KiB, b 4KiB, together: a 4KiB, together: b 4KiB, c 8KiB, A 2 8KiB, "
                                        "together 2: c 8KiB, together 2: A 2 8KiB");
    }

    void manyJobsThatDifferOnlyInTheirFilesBecomeWorkers()
    {
        std::string text = "[global]\nrw=randread\nsize=1g\nrate_iops=100\n";
        for (int drive = 0; drive < 12; ++drive) {
            text += fmt::format("[drive{0}]\nfilename=/data/{0}\n", drive);
        }
        const Conversion conversion = converted(text);
        QCOMPARE(conversion.workloads.size(), 1U);
        VERIFY_SETTINGS(conversion.workloads[0].settings, "workers=12; dataset_size=12GiB; rate=1200");
    }

    void variablesAreFilledInAndTheirValuesNeverListed()
    {
        const std::string text =
            "[a]\nbs=${BS}\nsize=2*$mb_memory*$pagesize\nnumjobs=${N}\nnice=${KEY}\niodepth=${KEY}\n";
        const Conversion conversion = converted(text, [](const std::string& name) -> std::optional<std::string> {
            const std::map<std::string, std::string> known{{"BS", "64k"}, {"mb_memory", "1024"}, {"KEY", "hunter2 "}};
            return known.contains(name) ? std::optional(known.at(name)) : std::nullopt;
        });
        VERIFY_SETTINGS(conversion.workloads.at(0).settings, "block_size=64KiB; dataset_size=8MiB; workers=");
        VERIFY_CONTAINS(tablesOf(conversion), "numjobs=${N}: its variable has no value");
        VERIFY_CONTAINS(tablesOf(conversion), "nice=${KEY}");
        QVERIFY(!qs(tablesOf(conversion)).contains("hunter2"));
    }

    void filesAsPeopleSaveThemReadLikeCleanOnes()
    {
        for (const std::string& clean : {twoJobs, unet}) {
            const QString crlf = qs(replaceAll(clean, "\n", "\r\n"));
            const std::string utf16(reinterpret_cast<const char*>(crlf.utf16()),
                                    static_cast<std::size_t>(2 * crlf.size()));
            for (const std::string& saved : {"\xEF\xBB\xBF" + clean, "\xFF\xFE" + utf16,
                                             "Our acceptance test\n\n" + clean, replaceAll(clean, "  ", "\t"),
                                             "```\n" + clean + "```\n", "me@node:~$ cat job\n" + clean + "me@node:~$ ",
                                             "[root@node ~]# cat job\n" + clean + "[root@node ~]# "}) {
                const Conversion conversion = converted(saved);
                const Conversion expected = converted(clean);
                QCOMPARE(conversion.workloads.size(), expected.workloads.size());
                QCOMPARE(qs(join(linesOf(conversion.workloads.back()), "\n")),
                         qs(join(linesOf(expected.workloads.back()), "\n")));
            }
        }
    }

    void savedCommandsAreJobsThatRunInTurn()
    {
        const Plan plan = planOf(converted("$ sudo fio --direct=1 --name='small reads' --rw randread \\\n"
                                           "  --bs=16k --ioengine=libaio --iodepth=8 | tee out\n"
                                           "$ /usr/bin/fio -name=b -rw=write\n"));
        QCOMPARE(plan.workloads.size(), 2U);
        QCOMPARE(qs(plan.workloads[0].name), "small reads");
        VERIFY_SETTINGS(plan.workloads[0].settings.texts(),
                        "pattern=random; block_size=16KiB; queue_depth=8; cache=direct");
        VERIFY_SETTINGS(plan.workloads[1].settings.texts(), "read_percent=0; cache=cold");
    }

    void badFilesAreRefusedWithTheirLine()
    {
        const auto refusal = [](const std::string& text) { return errorOf<BadInput>([&] { converted(text); }); };
        VERIFY_CONTAINS(refusal("[a]\nrw=read\n[secon"), "job.fio:3");
        VERIFY_CONTAINS(refusal("[a]\nrw=read\nbs="), "job.fio:3");
        VERIFY_CONTAINS(refusal("[global]\nrw=read\n"), "no job");
        VERIFY_CONTAINS(refusal("[a]\nioengine=exec\nprogram=/bin/true\n"), "neither reads nor writes");
        VERIFY_CONTAINS(refusal(""), "it is empty");
        VERIFY_CONTAINS(refusal("[[workload]]\nsize = 1\n[run]\nsize = 2\n"), "nothing that can be converted");
        VERIFY_CONTAINS(refusal(twoJobs + std::string(2 * mib, '\n')), "over 1");
        VERIFY_CONTAINS(refusal("dataset:\n  record_length: 4096\n  dims: [1,\n"), "not valid YAML");
        std::string bomb = "dataset:\n  record_length: 4096\nk0: &k0 {a: 1, b: 1}\n";
        for (int level = 1; level < 40; ++level) {
            bomb += fmt::format("k{0}: &k{0} {{a: *k{1}, b: *k{1}}}\n", level, level - 1);
        }
        VERIFY_CONTAINS(refusal(bomb), "over 2000 values");
    }

    void aDlioWorkloadBecomesTraining()
    {
        const Conversion conversion = converted(unet);
        const NamedWorkload workload = planOf(conversion).workloads.at(0);
        QCOMPARE(qs(workload.name), "scans");
        VERIFY_SETTINGS(workload.settings.texts(), "batch_size=7; step_time=323ms; readers=4; prefetch=3; cache=cold");
        QCOMPARE(workload.settings.count("sample_size"), 146'600'628U);
        QCOMPARE(workload.settings.count("sample_deviation"), 68'341'808U);
        QCOMPARE(workload.settings.dataset().files, 200U);
        VERIFY_CONTAINS(tablesOf(conversion), "reader.preprocess_time=0.01: no setting stands for it");
        QVERIFY(!qs(tablesOf(conversion)).contains("/private"));

        const std::string saving = replaceAll(unet, "checkpoint: False", "checkpoint: True") +
                                   "checkpoint:\n  steps_between_checkpoints: 100\n";
        const WorkloadSettings settings = planOf(converted(saving)).workloads.at(0).settings;
        QCOMPARE(settings.count("checkpoint.size"), 500'000'000U);
        QVERIFY(settings.time("checkpoint.every") == 32'300ms);
    }

    void olderKeysAndARunsOwnCopyAreRead()
    {
        const WorkloadSettings settings =
            planOf(
                converted(
                    "workload:\n  model: net\n  dataset:\n    num_files_train: 1024\n    num_samples_per_file: 1251\n"
                    "    record_length: 114660.07\n  data_reader:\n    batch_size: 400\n    odirect: true\n"
                    "    transfer_size: 262144\n  train:\n    computation_time: {mean: .224, stdev: 0.01}\n"))
                .workloads.at(0)
                .settings;
        VERIFY_SETTINGS(settings.texts(), "batch_size=400; step_time=224ms; read_size=256KiB; cache=direct");
        QCOMPARE(settings.count("sample_size"), 114'660U);
        QCOMPARE(settings.dataset().files, 1024U);
    }

    void aTransformersCheckpointHasTheSizeThatMlperfGives()
    {
        const Plan plan = planOf(converted(
            "model:\n  name: llama\n  num_layers: 32\n  transformer:\n    vocab_size: 128256\n    hidden_size: 4096\n"
            "    ffn_hidden_size: 14336\n    num_attention_heads: 32\n    num_kv_heads: 8\nworkflow:\n  train: False\n"
            "  checkpoint: True\ncheckpoint:\n  checkpoint_folder: saved\n  num_checkpoints_read: 10\n"));
        QCOMPARE(plan.workloads.size(), 2U);
        VERIFY_NEAR(plan.workloads[0].settings.count("size"), 105.0 * gib, 0.5 * gib);
        VERIFY_SETTINGS(plan.workloads[1].settings.texts(), "mode=restore");
    }

    void everySampleJobGivesItsExpectedValues()
    {
        const std::vector<test::ExpectedValue> rows = test::expectedOf("fio-job/");
        if (rows.empty()) {
            QSKIP("the sample files are not there");
        }
        for (const test::ExpectedValue& row : rows) {
            const std::string text = test::sampleText(row.file);
            std::set<std::string> asked;
            const Plan plan = planOf(converted(text, [&](const std::string& name) {
                asked.insert(name);
                return std::nullopt;
            }));
            const auto jobs =
                std::ranges::count_if(plan.workloads, [](const auto& each) { return each.members.empty(); });
            if (row.key == "job_sections") {
                QCOMPARE(qs(row.file + std::to_string(jobs)), qs(row.file + row.value));
            } else if (row.key == "first_job") {
                QCOMPARE(qs(plan.workloads.at(0).name), qs(row.value));
            } else if (row.key == "env_variables") {
                asked.erase("mb_memory");
                QCOMPARE(qs(row.file + std::to_string(asked.size())), qs(row.file + row.value));
            }
        }
    }

    void whateverIsConvertedAPlanAccepts()
    {
        QVERIFY(test::holds([] {
            const std::string text =
                oneOf({twoJobs, unet, replaceAll(twoJobs, "stonewall", "bssplit=4k/30:8k/\nrate=9m")});
            std::optional<Conversion> conversion;
            try {
                conversion = converted(*rc::gen::arbitrary<bool>() ? test::mangled(text) : test::cutShort(text));
            } catch (const BadInput&) {
                return;
            }
            RC_ASSERT(planOf(*conversion).workloads.size() == conversion->workloads.size());
        }));
    }

    void anyValueOfAnyOptionGivesSettingsThatAreAccepted()
    {
        QVERIFY(test::holds([] {
            std::vector<FioOption> options;
            options.reserve(14);
            for (int count = 0; count < 14; ++count) {
                options.push_back(
                    {oneOf({"rw",           "bs",        "bssplit",           "bsrange",     "size",
                            "filesize",     "nrfiles",   "numjobs",           "iodepth",     "ioengine",
                            "rate",         "rate_iops", "runtime",           "direct",      "random_distribution",
                            "cpus_allowed", "fsync",     "dedupe_percentage", "description", "hipri"}),
                     oneOf({"", "0", "1", "255", "256m", "4p", "randrw", "io_uring", "1-4p", "4k/:1g/", ",",
                            "zoned:/:/", "zipf:1e300", "feedgauge files= workers=9", "feedgauge =", "\xff"})});
            }
            RC_ASSERT(WorkloadSettings("block", blockSettingsOf(options).settings).kind().name == "block");
        }));
    }

    void anExportedJobGivesExactlyItsSettingsAgain()
    {
        QVERIFY(test::holds([] {
            std::optional<WorkloadSettings> settings;
            try {
                settings.emplace("block", anyBlockSettings());
            } catch (const SettingError&) {
                RC_DISCARD("they contradict each other");
            }
            const FioTarget target{.place = "/mnt/a", .prefix = "x/", .autoEngine = oneOf({"", "sync", "io_uring"})};
            const std::vector<FioOption> options = fioJobOptions(*settings, target);
            const FioJobSettings back = blockSettingsOf(options);
            RC_ASSERT(WorkloadSettings("block", back.settings).texts() == settings->texts());
            RC_ASSERT(back.unknown.empty());
            const bool warned = qs(join(fioDifferences(*settings, target), " ")).contains("will not match");
            RC_ASSERT(back.otherOptions().empty() == !warned);
        }));
    }

    void anEditedJobIsNotTakenForWhatItsDescriptionSays()
    {
        const WorkloadSettings original("block", {{"read_percent", "50"}, {"workers", "2"}});
        const std::vector<FioOption> job = fioJobOptions(original, {.place = "/mnt/a"});
        const auto matches = [&](const FioOption& change) {
            const FioJobSettings read = blockSettingsOf(edited(job, change));
            return WorkloadSettings("block", read.settings).fingerprint() == original.fingerprint() &&
                   read.unknown.empty() && read.otherOptions().empty();
        };
        QCOMPARE(qs(job.at(0).value), "feedgauge files= engine=auto");
        QVERIFY(matches({"directory", "/mnt/b"}) && matches({"write_lat_log", "x"}) && matches({"bs", "4096"}));
        for (const FioOption& change : std::vector<FioOption>{{"iodepth", "64"},
                                                              {"direct", "0"},
                                                              {"filesize", "1m"},
                                                              {"nrfiles", "1"},
                                                              {"ioengine", "null"},
                                                              {"zero_buffers", ""},
                                                              {"refill_buffers", "gone"},
                                                              {"norandommap", "gone"},
                                                              {"time_based", "gone"},
                                                              {"fsync", "1"}}) {
            QVERIFY2(!matches(change), change.name.c_str());
        }
        const FioJobSettings relabelled =
            blockSettingsOf(edited(edited(job, {"iodepth", "256"}), {"description", job[0].value + " queue_depth=32"}));
        VERIFY_SETTINGS(relabelled.settings, "queue_depth=256");
        VERIFY_CONTAINS(join(relabelled.notes, " "), "has been changed since");
        QVERIFY(!blockSettingsOf(fioJobOptions(original, {.place = "/mnt/a"}, true)).otherOptions().empty());
    }

    void whatFioCannotDoIsSaidAndDoesNotMatch()
    {
        const FioTarget target{.place = "/mnt/a"};
        for (const SettingTexts& texts :
             std::vector<SettingTexts>{{{"until_steady", "true"}},
                                       {{"engine", "sync"}, {"poll", "spin"}},
                                       {{"engine", "sync"}, {"rate", "50"}, {"arrivals", "poisson"}}}) {
            const WorkloadSettings settings("block", texts);
            VERIFY_CONTAINS(join(fioDifferences(settings, target), " "), "will not match");
            QVERIFY(
                WorkloadSettings("block", blockSettingsOf(fioJobOptions(settings, target)).settings).fingerprint() !=
                settings.fingerprint());
        }
    }

    void aDeviceIsOnlyEverRead()
    {
        const FioTarget device{.place = "/dev/nvme9n9", .isDevice = true};
        const WorkloadSettings reads("block", {{"pattern", "sequential"}, {"workers", "4"}});
        QVERIFY(fioObstacle(reads, device).empty() && fioDatasetOptions(reads, device).empty());
        const std::vector<FioOption> job = fioJobOptions(reads, device);
        QCOMPARE(std::ranges::count(job, FioOption{"rw", "read"}), 1);
        QCOMPARE(WorkloadSettings("block", blockSettingsOf(job).settings).fingerprint(), reads.fingerprint());
        VERIFY_CONTAINS(fioObstacle({"block", {{"read_percent", "99"}}}, device), "writes to a block device");
        VERIFY_CONTAINS(fioObstacle({"block", {{"precondition", "1"}}}, device), "writes to a block device");
    }
};

} // namespace fg

QTEST_GUILESS_MAIN(fg::ConversionTest)
#include "conversion_test.moc"
