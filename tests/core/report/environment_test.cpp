#include "core/analysis/gds.h"
#include "core/decision/client_doubts.h"
#include "core/query/diagnoses.h"
#include "core/query/evidence_run.h"
#include "core/query/run_telemetry.h"
#include "core/record/mixes.h"
#include "core/record/path_facts.h"
#include "core/record/scenario_facts.h"
#include "tests/core/decision/deliberation.h"
#include "tests/core/query/story.h"
#include "tests/core/report/documents.h"

using namespace fg;
using namespace fg::test;

namespace {

const Facts soundClient{{"os", "Debian 12"},
                        {"gpu.0", "H100, at 0000:18:00.0, NUMA node 0"},
                        {"gpu.1", "H100, at 0000:28:00.0, NUMA node 1"},
                        {"nic.eth0", "mlx5_core, 200 Gb/s, MTU 9000, firmware 28.39.1002, NUMA node 0"},
                        {"nic.eth1", "mlx5_core, 200 Gb/s, MTU 9000, firmware 28.39.1002, NUMA node 1"}};

struct Seen {
    /// Of the run's nodes, and then of its server if it has one.
    std::vector<NodeProfile> profiles;
    std::string server;
    /// On every node, in both seconds.
    Beat beat{.length = 1s};
};

void addWatched(const Evaluation& evaluation, const Run& run, Seen seen)
{
    StoreWriter writer(evaluation.file);
    writer.adoptPlan("Trial", "", std::vector{run.candidate});
    writer.beginRun(run);
    std::vector<WatchedNode> nodes;
    std::ranges::transform(run.nodes, std::back_inserter(nodes), [](auto& node) { return WatchedNode{node.host}; });
    if (!seen.server.empty()) {
        nodes.push_back({seen.server, true});
    }
    seen.profiles.resize(nodes.size());
    TelemetryWriter telemetry(writer, nodes, 1s);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        telemetry.describe(node, seen.profiles[node]);
        for (const Interval& tick : steady(2000, 1ms)) {
            if (node < run.nodes.size() && run.streams.size() == 1) {
                writer.add(node, tick);
            }
            seen.beat.number = tick.tick;
            telemetry.add(node, seen.beat);
        }
    }
    telemetry.finish(2s);
    writer.endRun(RunState::Complete, "");
}

Facts with(Facts changed, Facts facts = soundClient)
{
    changed.merge(facts);
    return changed;
}

std::string textOf(const CaptionedCells& table)
{
    std::string text = table.caption;
    for (const auto& row : table.cells.rows) {
        text += '\n';
        for (const auto& cell : row) {
            text += cell.text + '|';
        }
    }
    return text;
}

std::string doubtsIn(const Evaluation& evaluation)
{
    const Snapshot snapshot(evaluation.file);
    doc::Blocks blocks;
    addClientDoubts(blocks, snapshot.store, snapshot.sets.at(0));
    return Strings(blocks).text;
}

/// Each name that a node can be made to give has a secret word in it. The drive is hot and the path is lost, so that
/// caveats and diagnoses have something to name.
Seen tellingTelemetry()
{
    const NodeProfile profile{
        with({{"nic.zorknet0", "virtio_net, MTU 1500, in zorkbond"},
              {"rdma.zorkib/1", "soft-RoCE on zorknet0, Ethernet"},
              {"drive.nvme0", "model Zorkdrive, serial ZORK123, firmware 1"},
              {"fabric.nvme1", "address traddr=192.0.2.7, subsystem nqn.2026-01.com.zork:one"},
              {"export.nqn.2026-01.com.zork:one", "ports tcp"},
              {"nfs.shared_with", "/mnt/zork2"},
              {"simulated.root", "/home/zork"},
              {"later.probe", "zork"}}),
        {{"endpoints.zorkstats", "http://zork:9100 refused."}, {"telemetry", "zorkoss is lost."}}};
    Seen seen{{profile, profile, profile}, "zorkoss"};
    seen.beat.values = {{{"drive.temperature", "nvme0"}, 95},
                        {{"drive.throttled_percent", "nvme0"}, 100},
                        {{"endpoint.queue", "zorkstats head=zork1"}, 8},
                        {{"endpoint.queue_limit", "zorkstats head=zork1"}, 8},
                        {{"endpoint:zork_ops:rate", "zorkstats"}, 1},
                        {{"fabric.paths", "nqn.2026-01.com.zork:one"}, 2},
                        {{"net.rx_bytes", "enx02005e0a0b0c"}, 1},
                        {{"net.rx_bytes", "zorknet0"}, 1e9},
                        {{"net.speed", "zorknet0"}, 1e9},
                        {{"nfs.ops", "READ"}, 2000},
                        {{"nfs.retransmits", "/mnt/zork"}, 0},
                        {{"path.read_bytes", "/mnt/zork"}, 8192e3}};
    seen.beat.changes = {{1s, {"net.state", "zorknet1"}, "up", "down"}};
    return seen;
}

/// All that can be had from a run's telemetry.
std::string everythingOf(const Snapshot& snapshot, const Run& run)
{
    const RunTelemetry telemetry(snapshot.store, run);
    const Result result = snapshot.resultOf(run);
    std::string text = telemetry.words("zorkoss zorknet0 /mnt/zork zorkstats zork_ops");
    const auto add = [&](const Signal& signal) { text += '\n' + signal.name + ' ' + signal.subject; };
    for (std::size_t place = 0; place < telemetry.nodes().size(); ++place) {
        const NodeGists& node = result.seen->nodes.at(place);
        const NodeTracks tracks = telemetry.tracks(place, 0s, 2s);
        text += '\n' + node.node.host + ' ' + tracks.node.host + ' ' + telemetry.nodes()[place].host;
        std::ranges::for_each(node.gists, add, &Gist::signal);
        std::ranges::for_each(node.changes, add, &StateChange::signal);
        std::ranges::for_each(tracks.tracks, add, &Track::signal);
        for (const Facts& facts : {telemetry.profile(place).facts, telemetry.profile(place).notCollected}) {
            for (const auto& [name, value] : facts) {
                add({name, value});
            }
        }
    }
    for (const Caveat& caveat : caveatsOf(result)) {
        add({caveat.code, caveat.message});
    }
    for (const Diagnosis& diagnosis : diagnosesOf(snapshot.store, run)) {
        text += Strings(diagnosis.evidence).text + diagnosis.remedy + diagnosis.host;
    }
    return text;
}

std::vector<std::string> caveatCodesOf(const Snapshot& snapshot, const Run& run)
{
    std::vector<std::string> codes;
    std::ranges::transform(caveatsOf(snapshot.resultOf(run)), std::back_inserter(codes), &Caveat::code);
    return codes;
}

void verifyDiscreet(const std::string& text)
{
    for (const QString& line : qs(text).split('\n')) {
        QVERIFY2(!line.contains("zork", Qt::CaseInsensitive) && !line.contains("192.0.2") && !line.contains("02005e"),
                 qPrintable(line));
    }
}

} // namespace

class EnvironmentTest : public QObject {
    Q_OBJECT

private slots:
    void otherHardwareIsNoticed_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("value");
        QTest::addColumn<QString>("phrase");
        QTest::addColumn<QString>("shown");
        QTest::newRow("card") << "nic.eth1" << "ice, 200 Gb/s, MTU 9000, firmware 28.39.1002" << "network cards"
                              << "ice + mlx5_core on gpu2";
        QTest::newRow("speed") << "nic.eth1" << "mlx5_core, 100 Gb/s, MTU 9000, firmware 28.39.1002" << "link speeds"
                               << "100 Gb/s + 200 Gb/s on gpu2";
        QTest::newRow("MTU") << "nic.eth1" << "mlx5_core, 200 Gb/s, MTU 1500, firmware 28.39.1002" << "MTUs"
                             << "1500 + 9000 on gpu2";
        QTest::newRow("firmware") << "nic.eth1" << "mlx5_core, 200 Gb/s, MTU 9000, firmware 28.41.1" << "card firmware"
                                  << "28.39.1002 + 28.41.1 on gpu2";
        QTest::newRow("GPU") << "gpu.1" << "A100, at 0000:28:00.0" << "GPUs" << "A100 + H100 on gpu2";
        QTest::newRow("PCIe") << "pcie.0000:3b:00.0" << "network card: x8 at 16 GT/s" << "slow PCIe links"
                              << "network card: x8 at 16 GT/s on gpu2";
    }
    void otherHardwareIsNoticed()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, value);
        QFETCH(const QString, phrase);
        QFETCH(const QString, shown);
        const Evaluation evaluation;
        addWatched(evaluation, shortRun("A", 1, 2), {{{soundClient}, {soundClient}}});
        addWatched(evaluation, shortRun("B", 1, 2),
                   {{{soundClient}, {with({{name.toStdString(), value.toStdString()}})}}});

        const std::string page = textOf(readEnvironment(evaluation.file, {1}, RunKey{2}, {}));
        VERIFY_CONTAINS(page, "they differ in " + phrase + ".\n");
        VERIFY_CONTAINS(page, shown);
        QCOMPARE(readEnvironment(evaluation.file, {1}, RunKey{2}, "gpu1").concern, Concern::None);
        const std::string match = textOf(composeReport(evaluation.file, {}), "match");
        VERIFY_CONTAINS(match, "the clients differed: " + phrase + ".");
        VERIFY_CONTAINS(match, shown);
        VERIFY_CONTAINS(match, "GPUs: 2 × H100; links: 2 × 200 Gb/s.");
        QCOMPARE(qs(doubtsIn(evaluation)), "The clients of B differed from those of A in " + phrase + ".\n");
    }

    void storageReadingsAndSilenceAreNotHeldAgainstTheClients()
    {
        const Evaluation evaluation;
        const Facts drives{{"drive.nvme0", "model PM9, serial S1, firmware 2.1"},
                           {"drive.nvme0n1", "model PM9, serial S1, firmware 2.1, size 1 TiB"},
                           {"drive.nvme1n1", "model PM9, serial S2, firmware 2.1, size 1 TiB"}};
        const auto client = [](const std::string& word) {
            return NodeProfile{with({{"machine.id", word}, {"reading.drive.nvme0", word}, {"nfs.transport", word}})};
        };
        Run first = shortRun("A", 1, 2);
        first.nodes[0].facts[fact::boot] = "1";
        addWatched(evaluation, first, {{client("tcp"), client("tcp"), {drives}}, "oss1"});
        addWatched(evaluation, shortRun("B", 1, 2), {{client("rdma"), {}}});
        evaluation.add(shortRun("C", 1, 2), steady(2000, 1ms));

        const std::string page = textOf(readEnvironment(evaluation.file, {1}, RunKey{2}, {}));
        for (const char* row : {"The clients were the same", "\nNFS transport|storage differs|tcp|",
                                "\nServers|storage differs|oss1|not collected|",
                                "\nServers: drives|storage differs|2 × PM9 (firmware 2.1)|",
                                "\nHealth of drive nvme0|readings differ|", "\nNetwork card eth0|same|"}) {
            VERIFY_CONTAINS(page, row);
        }
        VERIFY_CONTAINS(textOf(readEnvironment(evaluation.file, {1}, RunKey{3}, {})),
                        "\nMTUs|known of one only|2 × 9000|not collected|");
        const std::string match = textOf(composeReport(evaluation.file, {}), "match");
        VERIFY_CONTAINS(match, "on the same clients.");
        VERIFY_CONTAINS(match, "Servers: drives\n2 × PM9 (firmware 2.1)");
        QCOMPARE(doubtsIn(evaluation), "");
    }

    void factsFillInTheBriefAndLeaveWhatWasTyped()
    {
        const Deliberation evaluation;
        for (const auto& [repeat, free] : {std::pair(1, 600 * gib), {2, 400 * gib}}) {
            Run run = shortRun("A", repeat, 1);
            run.nodes[0].facts = {{fact::mountType, "xfs"},
                                  {fact::pathTransport, "NVMe/TCP"},
                                  {fact::pathModels, "Array 9"},
                                  {fact::pathFirmware, "7.2"},
                                  {fact::totalBytes, std::to_string(800 * gib)},
                                  {fact::freeBytes, std::to_string(free)}};
            addWatched(evaluation, run, {{{soundClient}}});
        }
        const Topic blank = briefTopic(Grounds(evaluation.file));
        QCOMPARE(blank.gaps.size(), 1U);
        VERIFY_CONTAINS(wordsIn(blank), "Item|A|\nTransport|NVMe/TCP|\nDrive models|Array 9|\nDrive firmware|7.2|\n"
                                        "Fill level|25% to 50% of 800 GiB|\nEach client's cards|2 × mlx5_core|\n");

        evaluation.enter("brief", {{"candidate", "A"},
                                   {"quoted_protocol", "NVMe over RDMA"},
                                   {"tested_firmware", "7.3"},
                                   {"quoted_firmware", "7.3"}});
        const std::string words = wordsIn(briefTopic(Grounds(evaluation.file)));
        VERIFY_CONTAINS(words, "Protocol|NVMe/TCP (found by the runs)|NVMe over RDMA|differs|");
        VERIFY_CONTAINS(words, "Firmware|7.3 (the runs found 7.2)|7.3|same|");
    }

    void noNameInTelemetryReachesThoseWhoMayNotKnowIt()
    {
        const Evaluation evaluation;
        for (const char* candidate : {"Ours", "Theirs"}) {
            Run run = shortRun(candidate, 1, 2);
            run.nodes[0].facts[fact::pathSerials] = "ZORK123";
            run.nodes[0].facts[fact::pathModels] = run.candidate == "Ours" ? "Plain" : "Telltale";
            addWatched(evaluation, run, tellingTelemetry());
        }
        const Snapshot open(evaluation.file);
        QVERIFY(qs(everythingOf(open, open.runs[1])).count("zork") > 50);
        const std::string whole = Strings(composeReport(evaluation.file, {})).text;
        VERIFY_CONTAINS(whole, "zorkoss");
        VERIFY_CONTAINS(whole, "Telltale");

        const auto verify = [&](const Snapshot& snapshot) {
            for (std::size_t at = 0; at < snapshot.runs.size(); ++at) {
                const Run& run = snapshot.runs[at];
                verifyDiscreet(everythingOf(snapshot, run));
                QCOMPARE(caveatCodesOf(snapshot, run), caveatCodesOf(open, open.runs[at]));
                const auto seen = snapshot.resultOf(run).seen;
                const NodeGists* node = seen->of(run.nodes[1].host);
                QCOMPARE(node, &seen->nodes.at(1));
                QVERIFY(seen->of("server 1") && node->find("drive.temperature", "nvme0"));
                QCOMPARE(node->find("nfs.ops", "READ") == nullptr, secrecyOf(run) == Secrecy::Storage);
                const std::string card = node->named("net.speed").front().signal.subject;
                QCOMPARE(node->find("net.rx_bytes", card)->mean, 1e9);
            }
        };
        verify(Snapshot(evaluation.file, true));
        for (const Audience& audience : {Audience{"Ours"}, Audience{.hideHosts = true}, Audience{"Ours", true}}) {
            verify(Grounds(evaluation.file, audience).snapshot);
            const std::string copy = Strings(composeReport(evaluation.file, {.audience = audience})).text;
            verifyDiscreet(copy);
            QCOMPARE(qs(copy).contains("Telltale"), !audience.vendor);
            QVERIFY(!qs(copy).contains("secrecy", Qt::CaseInsensitive));
            QCOMPARE(qs(copy).contains("gpu2"), !audience.hideHosts);
        }
        const Grounds vendors(evaluation.file, {"Ours"});
        const auto said = [&](const Run& run) {
            return RunTelemetry(vendors.snapshot.store, run).words("NFS on zorkoss");
        };
        QCOMPARE(said(vendors.snapshot.runs[0]), "NFS on server 1");
        QCOMPARE(said(vendors.snapshot.runs[1]), "file system on server 1");
    }

    void aRivalsEpisodesAreExplainedWithoutItsProtocol()
    {
        const Evaluation evaluation;
        Story story(4, "training", {{"step_time", "100ms"}});
        story.run.nodes[0].facts[fact::pathTransport] = "NFS 4.2 over TCP";
        story.troubles = {{20s, 26s}, {45s, 48s}};
        story.work = [](const Story::Now& now, Interval& tick) {
            Story::add(tick, "read", 1000, now.time < 40s ? 1ms : now.pick(1ms, 30ms));
            Story::add(tick, "open", 1000, now.time < 40s ? now.pick(1ms, 40ms) : 1ms);
            Story::stall(tick, now.pick(0.0, 0.5));
        };
        story.sample = [](const Story::Now& now, Story::Values& values) {
            values = {{{"nfs.round_trip", "GETATTR"}, now.pick(1e6, 4e7)}, {{"lustre.lock_cancels", ""}, 9}};
        };
        story.changes = {{1, {45s, {"fabric.state", "nvme7"}, "live", "connecting"}}};
        story.store(evaluation.file);
        evaluation.add(shortRun("Ours", 1, 2), steady(2000, 1ms));

        const std::string whole = Strings(composeReport(evaluation.file, {})).text;
        const doc::Document copy = composeReport(evaluation.file, {.audience = {"Ours"}});
        for (const char* telling : {"GETATTR", "cancelled locks", "nvme7", "NFS 4.2"}) {
            VERIFY_CONTAINS(whole, telling);
            QVERIFY2(!qs(Strings(copy).text).contains(telling), telling);
        }
        VERIFY_CONTAINS(textOf(copy, "causes"), "Slow metadata");
        VERIFY_CONTAINS(textOf(copy, "causes"), "(hidden 1) on gpu2 went from live to connecting");
        VERIFY_CONTAINS(textOf(copy, "telemetry"), "not shown");
    }

    void aHiddenCommandKeepsItsVerdictOnGpuDirect()
    {
        const Evaluation evaluation;
        for (const char* line : {"gdsio -f /zork -x 0", "gdsio -f /zork -x 2", "CUFILE_LOG=zork gdsio"}) {
            Run run = makeRun("A", 1, 1, {{"command", line}}, "command");
            run.streams[0].timeline = {0s, 2s, 1s};
            addWatched(evaluation, run, {.beat = {0, 1s, {{{"gds.supported", ""}, 0}}}});
        }
        const Grounds hidden(evaluation.file, {.hideHosts = true});
        std::vector<GdsPath> paths;
        for (const Run& run : hidden.snapshot.runs) {
            verifyDiscreet(run.lead().setting("command"));
            paths.push_back(gdsOf(hidden.snapshot.resultOf(run)).path);
        }
        QCOMPARE(paths, (std::vector{GdsPath::Fallback, GdsPath::NotUsed, GdsPath::Unproven}));
    }

    void pageOneTellsOfInvalidRunsAndBlamesNoClientForThePath()
    {
        const Evaluation evaluation;
        for (const int repeat : {1, 2, 3}) {
            Run disk = shortRun("Disk", repeat, 1);
            Run memory = shortRun("Memory", repeat, 1);
            disk.nodes[0].facts = {{fact::mountType, "xfs"},
                                   {fact::engine, "io_uring"},
                                   {fact::engineDetail, "registered ring, sent through kernel workers"}};
            memory.nodes[0].facts = {
                {fact::mountType, "tmpfs"}, {fact::engine, "io_uring"}, {fact::engineDetail, "registered ring"}};
            evaluation.add(disk, steady(2000 + repeat, 1ms));
            evaluation.add(memory, steady(20000 + repeat, 100us));
        }
        const doc::Document report = composeReport(evaluation.file, {});
        const std::string all = Strings(report).text;
        VERIFY_CONTAINS(all, "Reasons for doubt\n3 runs of Memory are invalid");
        VERIFY_CONTAINS(all, "Memory is best for reads, but by invalid runs");
        VERIFY_CONTAINS(textOf(report, "match"), "on the same clients.");
        VERIFY_CONTAINS(textOf(report, "match"), "sent through kernel workers");
    }

    void aSentenceThatIsSafeAlreadyStaysAsItIs()
    {
        const Evaluation evaluation;
        Run run = shortRun("A", 1, 2);
        run.nodes[0].host = "node-2";
        run.nodes[1].host = "node-3";
        addWatched(evaluation, run, {.server = "storage", .beat = {0, 1s, {{{"net.rx_bytes", "data"}, 1}}}});
        const Grounds hidden(evaluation.file, {.hideHosts = true});
        const char* sentence = "node-1 and node-2 read data from the storage on server 1.";
        QCOMPARE(RunTelemetry(hidden.snapshot.store, hidden.snapshot.runs.at(0)).words(sentence), sentence);
    }

    void aStreamWithSomeOfTheNodesKeepsItsOwnUnderOtherNames()
    {
        const Evaluation evaluation;
        Run run = shortRun("A", 1, 3);
        run.streams.push_back(run.streams[0]);
        run.nodes[0].facts[factOfStream(1, fact::scenarioIdle)] = "true";
        run.nodes[1].facts[factOfStream(0, fact::scenarioIdle)] = "true";
        run.nodes[2].facts[factOfStream(1, fact::scenarioIdle)] = "true";
        addWatched(evaluation, run, {{{{{"os", "first"}}}, {{{"os", "second"}}}, {{{"os", "third"}}}}});
        const Grounds hidden(evaluation.file, {.hideHosts = true});
        std::vector<std::string> found;
        for (const Run& stream : hidden.snapshot.runs) {
            const RunTelemetry telemetry(hidden.snapshot.store, stream);
            QVERIFY(telemetry.placeOf("neighbour 1").has_value());
            for (const RunNode& node : stream.nodes) {
                found.push_back(node.host + ' ' +
                                telemetry.profile(telemetry.placeOf(node.host).value()).facts.at("os"));
            }
        }
        QCOMPARE(found, (std::vector<std::string>{"node-1 first", "node-3 third", "node-2 second"}));
    }
};

QTEST_GUILESS_MAIN(EnvironmentTest)
#include "environment_test.moc"
