#include "core/measure/random.h"
#include "core/measure/text.h"
#include "core/plan/hosts.h"
#include "core/plan/schedule.h"
#include "tests/core/plan/plan_texts.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <fstream>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

/// All that a plan says.
QString describe(const Plan& plan)
{
    std::string text = fmt::format("{} {} {}", plan.title, plan.repeats, plan.interval.count());
    for (const Node& each : plan.nodes) {
        text += fmt::format("|{} {} {}", each.host, each.rack, nameOf(each.role));
    }
    for (const Candidate& each : plan.candidates) {
        text += fmt::format("|{} {}", each.name, each.path);
    }
    for (const NamedWorkload& each : plan.workloads) {
        text += fmt::format("|{} {}", each.name, each.settings.fingerprint());
    }
    return qs(text);
}

std::string utf16(const std::string& text, bool bigEndian)
{
    std::string bytes;
    for (const char16_t unit : qs(text).toStdU16String()) {
        bytes += static_cast<char>(bigEndian ? unit >> 8U : unit);
        bytes += static_cast<char>(bigEndian ? unit : unit >> 8U);
    }
    return bytes;
}

void row(const char* name, const std::string& text, const char* message)
{
    QTest::newRow(name) << QByteArray::fromStdString(text) << message;
}

} // namespace

class PlanTest : public QObject {
    Q_OBJECT

private slots:
    void everyKeyIsRead()
    {
        const Plan plan = parse(full);
        VERIFY_CONTAINS(describe(plan),
                        "Bob’s 日本 plan 2 250000000|gpu01 r1 gpu|gpu02 r1 gpu|gpu03 r1 gpu|nas r1 storage|"
                        "gpu04 2 gpu|al@gpu05 2 gpu|Vendor A /mnt/a/{host}|Vendor B /mnt/b|small reads ");
        QCOMPARE(plan.text, full);
        QCOMPARE(plan.candidates[0].pathOn(plan.nodes[5]), "/mnt/a/gpu05");
        QCOMPARE(plan.workloads[0].settings.count("rate"), 20000U);
        QCOMPARE(plan.workloads[0].settings.size("block_size").count, 8192U);
        QCOMPARE(plan.workloads[1].name, "training");
        QCOMPARE(plan.nodesAt({Scale::Kind::Slice}), (std::vector<std::size_t>{0, 1, 2, 4, 5}));
    }

    void whatIsLeftOutHasADefault()
    {
        VERIFY_CONTAINS(describe(parse(smallest)), "eval 3 1000000000|gpu01  gpu|A /mnt/a|block ");
        QVERIFY(!parse(smallest).sshConfig);
    }

    void disposableDevicesAreListedBySerial()
    {
        QCOMPARE(parse(node + candidate + "disposable = [' S1 ', 'S2']\n" + workload).candidates[0].disposable,
                 (Names{"S1", "S2"}));
        QVERIFY(parse(smallest).candidates[0].disposable.empty());
    }

    void hostRangesExpandInOrder()
    {
        QCOMPARE(expandHosts("gpu[08-11]"), (Names{"gpu08", "gpu09", "gpu10", "gpu11"}));
        QCOMPARE(expandHosts("gpu[9-10, 7].ib"), (Names{"gpu9.ib", "gpu10.ib", "gpu7.ib"}));
        QCOMPARE(expandHosts("r[1-2]n[1,3]"), (Names{"r1n1", "r1n3", "r2n1", "r2n3"}));
        QCOMPARE(expandHosts("a , al@b[1-2],LOCAL"), (Names{"a", "al@b1", "al@b2", "local"}));
        QCOMPARE(expandHosts("::1,al@[fe80::1%ib0],fd00::[1-2]"),
                 (Names{"::1", "al@fe80::1%ib0", "fd00::1", "fd00::2"}));
        QCOMPARE(expandHosts("r[1-64]n[1-64]").size(), 4096U);
        QVERIFY(holds([] {
            const int first = *rc::gen::inRange(0, 1200);
            const int last = first + *rc::gen::inRange(0, 120);
            const int width = *rc::gen::inRange(1, 6);
            Names expected;
            for (int number = first; number <= last; ++number) {
                expected.push_back(QString::asprintf("n%0*dx", width, number).toStdString());
            }
            RC_ASSERT(expandHosts(fmt::format("n[{:0{}}-{:0{}}]x", first, width, last, width)) == expected);
        }));
    }

    void badHostsAreRefused_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        row("one too many", "n[1-4096],m", "more than 4096 nodes");
        row("every number", "n[0-18446744073709551615]", "more than 4096 nodes");
        row("product wraps to 0", numbered(8, "[1-256]"), "more than 4096 nodes");
        row("beyond 64 bits", "n[1-99999999999999999999]", "too large");
        row("reversed", "n[8-1]", "runs backwards");
        row("uneven zeros", "n[1-08]", "leading zeros");
        row("colon in a range", "n[01:08]", "must hold numbers");
        row("open range", "n[1-]", "must hold numbers");
        row("unclosed", "n[1-8", "do not pair up");
        row("nested", "n[[1-8]]", "do not pair up");
        row("stray comma", "a,", "empty name");
        row("no host", "al@", "a name is missing");
        row("option", "-oProxyCommand=x", "starts with a dash");
        row("option after a user", "al@-v", "starts with a dash");
        row("parent folder", "..", "starts with a dash or a dot");
        row("space", "a b", "Put commas between");
        row("slash", "a/b", "not a host's name");
        row("shell", "a$(id)", "not a host's name");
        row("shell in a zone", "fe80::1%a;b", "not a host's name");
        row("port", "a:22", "under Port");
        row("port after an address", "[::1]:22", "under Port");
        row("long", std::string(201, 'a'), "longer than 200");
    }
    void badHostsAreRefused()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, message);
        VERIFY_CONTAINS(errorOf<BadInput>([&] { expandHosts(text.toStdString()); }), message);
    }

    void anUnknownKeyGetsItsLineAndTheNearestKey()
    {
        const auto check = [](const std::string& text, int line, std::string_view nearestKey) {
            VERIFY_CONTAINS(refusalOf(text), fmt::format("/plans/eval.toml:{}: unknown key", line));
            VERIFY_CONTAINS(refusalOf(text), fmt::format("nearest known key is \"{}\"", nearestKey));
        };
        check("titel = \"x\"\n" + smallest, 1, "title");
        check(smallest + "[[nodes]]\n", 8, "node");
        check(smallest + "[ssh]\nconf = \"x\"\n", 9, "config");
        check("[[node]]\nhostname = \"a\"\n" + candidate + workload, 2, "host");
        check(node + candidate + "pth = \"/\"\n" + workload, 6, "path");
        check(smallest + "[run]\nrepeat = 1\n", 9, "repeats");
        check(smallest + "queue_dept = 1\n", 8, "queue_depth");
        check(smallest + "nmae = \"x\"\n", 8, "name");
        check(node + candidate + "[[workload]]\nworkers = 1\nknd = \"block\"\n", 8, "kind");
    }

    void badPlansAreRefusedWithTheirLine_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("message");
        row("empty", "", "eval.toml: the plan has no node. Add a heading [[node]]");
        row("no candidate", node + workload, "eval.toml: the plan has no candidate");
        row("no workload", node + candidate, "eval.toml: the plan has no workload");
        row("no host", "\n[[node]]\n" + candidate + workload, ":2: this [[node]] has no host");
        row("no kind", smallest + "[[workload]]\n", ":8: this [[workload]] has no kind");
        row("blank name", smallest + "[[candidate]]\nname = \" \"\n", ":9: this [[candidate]] has no name");
        row("no gpu node", node + "role = \"storage\"\n" + candidate + workload, ":3: no node has the role");
        row("bad role", node + "role = \"cpu\"\n", ":3: role: \"cpu\" is not a role");
        row("bad range", smallest + rack("n[2-1]", ""), ":9: host: the range");
        row("bad kind", smallest + "[[workload]]\nkind = \"blok\"\n", ":9: kind: \"blok\" is not a kind");
        row("bad unit", smallest + "block_size = \"4 KiBs\"\n", ":8: block_size: \"4 KiBs\" has an unknown unit");
        row("out of range", smallest + "workers = 0\n", ":8: workers: \"0\" is out of range. Use 1 to 256.");
        row("another kind's key", smallest + "gpus = 8\n", ":8: unknown key \"gpus\"");
        row("default contradicted", smallest + "workers = 8\nblock_size = \"256m\"\n", ":6: dataset_size:");
        row("thousands point", smallest + "rate = 20.000\n", ":8: rate: the point in \"20.000\"");
        row("point after wide text",
            "workload = [{ name = \"日本\", kind = \"block\", rate = 20.000 }]\n" + node + candidate,
            ":1: rate: the point");
        row("thousands comma", smallest + "rate = 20,000\n", ":8: the comma in \"20,000\"");
        row("no quotes", smallest + "duration = 60s\n",
            ":8: this value is not a plain number, so it needs double quotes. Write: duration = \"60s\"");
        row("curly quotes", smallest + "name = “x”\n", ":8: this line has curly quotes");
        row("Latin-1", smallest + "# caf\xe9\n", ":8: \"# caf?\" has bytes that are not UTF-8");
        row("half a character", utf16(smallest, false) + "x", ":8: the file's UTF-16 is damaged");
        row("not text", std::string("\177ELF\0\0", 6), ":1: the file has zero bytes");
        row("an evaluation", "SQLite format 3", "eval.toml: this is an evaluation");
        row("Markdown", "```toml\n" + smallest + "```\n", ":1: this line is a Markdown fence");
        row("YAML", "node:\n  host: a\n", ":1: this is not valid TOML");
        row("truth value", smallest + "cache = true\n", ":8: cache: \"true\" is not a choice");
        row("truth value for a count", smallest + "workers = true\n", ":8: workers: \"true\"");
        row("truth value for a name", smallest + "name = false\n", ":8: name: it is true or false");
        row("truth value for a host", "[[node]]\nhost = [\"a\", true]\n", ":2: host: it is true or false");
        row("truth value for a title", "title = true\n" + smallest, ":1: title: it is true or false");
        row("list of names", smallest + "name = ['a', 'b']\n", ":8: name: it is a list");
        row("empty list", smallest + "workers = []\n", ":8: workers: the list is empty");
        row("value twice", smallest + "workers = [1, 2, 1]\n", ":8: workers: \"1\" is already in the list. Remove");
        row("value twice in two spellings", smallest + "block_size = [\n'4k',\n'8k',\n'4KiB']\n",
            ":11: block_size: \"4KiB\" is already in the list, as \"4k\"");
        row("mix twice", smallest + "block_size = ['4k:50,8k:50', '8k:50, 4k:50']\n", "is already in the list, as");
        row("bad value", smallest + "workers = [1,\n0]\n", ":9: workers: \"0\" is out of range");
        row("nested list", smallest + "workers = [1,\n[2]]\n", ":9: workers: it has a list inside a list");
        row("table in a list", smallest + "workers = [1, {a = 2}]\n", ":8: workers: it is a table");
        row("one combination contradicted", smallest + "cache = ['direct', 'warm']\nengine = ['sync', 'aio']\n",
            "leave engine out. (This is at cache = warm, engine = aio.)");
        row("a value's name taken", smallest + "workers = [1, 2]\n" + workload + "name = 'Block (workers = 2)'\n",
            ":11: name: \"Block (workers = 2)\" is already used on line 6");
        row("a sweep's name taken", smallest + workload + "workers = [1, 2]\n", ":8: name: \"block\" is already used");
        row("everything disposable", node + candidate + "disposable = true\n",
            ":6: disposable: true or false does not");
        row("blank serial", node + candidate + "disposable = ['S1',\n' ']\n", ":7: disposable: \"\" is not a serial");
        row("long serial", node + candidate + "disposable = '" + std::string(201, 'S') + "'\n", "has 1 to 200 bytes");
        row("many serials", node + candidate + "disposable = [" + numbered(4097, "'S#',") + "]\n",
            ":6: disposable: a candidate can have 4096");
        row("escape in a name", smallest + "name = \"a\\u001b\"\n",
            ":8: name: \"a?\" has a tab, a line break or another control");
        row("single brackets", candidate + "[node]\n", ":4: a plan can have several of node. Write [[node]]");
        row("double brackets", smallest + "[[run]]\n", ":8: run is one table. Write [run]");
        row("key twice", smallest + "kind = \"block\"\n", ":8: \"kind = \"block\"\" repeats");
        row("key twice in another case", smallest + "Kind = \"block\"\n", ":8: \"kind\" is already on line 7");
        row("host twice", smallest + rack("GPU[01-02]", ""), ":9: host: \"GPU01\" is already used on line 2");
        row("candidate twice", smallest + candidate, ":9: name: \"A\" is already used on line 4");
        row("workload twice", smallest + workload, ":8: name: \"block\" is already used on line 6");
        row("relative path", smallest + "[[candidate]]\nname = \"B\"\npath = \"b\"\n",
            ":10: path: \"b\" is not absolute");
        row("bad scale", smallest + "[run]\nscales = [\"all\"]\n", ":9: scales: \"all\" is not a scale");
        row("scale twice", smallest + "[run]\nscales = [\"node\", \"node\"]\n", ":9: scales: \"node\" is there twice");
        row("no scales", smallest + "[run]\nscales = []\n", ":9: scales: the list is empty");
        row("no repeats", smallest + "[run]\nrepeats = 0\n", ":9: repeats: \"0\" is out of range");
        row("short interval", smallest + "[run]\ninterval = \"99ms\"\n",
            ":9: interval: \"99ms\" is out of range. Use 100ms to 60s.");
    }
    void badPlansAreRefusedWithTheirLine()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, message);
        VERIFY_CONTAINS(refusalOf(text.toStdString()), message);
    }

    void limitsHoldExactly()
    {
        const std::string candidates = "[[candidate]]\nname = \"c#\"\npath = \"/#\"\n";
        const std::string workloads = "[[workload]]\nname = \"w#\"\nkind = \"block\"\n";
        const std::string nodes = numbered(4096, "[[node]]\nhost = \"n#.hall.example.org\"\n");
        QCOMPARE(parse(nodes + candidate + workload).nodes.size(), 4096U);
        VERIFY_CONTAINS(refusalOf(smallest + rack("n[1-4096]", "")), ":9: host: this makes 4097 nodes");
        QCOMPARE(parse(smallest + numbered(31, candidates)).candidates.size(), 32U);
        VERIFY_CONTAINS(refusalOf(smallest + numbered(32, candidates)), ":101: a plan can have 32 candidates");
        VERIFY_CONTAINS(refusalOf(smallest + numbered(256, workloads)), "a plan can have 256 workloads");
        const std::string hundred = "[run]\nrepeats = 100\n" + node + candidate + numbered(100, workloads);
        QCOMPARE(schedule(parse(hundred)).size(), 10000U);
        VERIFY_CONTAINS(refusalOf(hundred + workload),
                        ":2: 1 candidate, 101 workloads, 1 scale and 100 repeats make 10100");
        VERIFY_CONTAINS(refusalOf(smallest + std::string(mib, '\n')), "larger than 1MiB");
    }

    void deepKeysDoNotOverflowTheStack()
    {
        VERIFY_CONTAINS(refusalOf("[" + numbered(2048, "a.") + "a]"), ":1: unknown key \"a\"");
        VERIFY_CONTAINS(refusalOf("[" + numbered(400000, "a.") + "a]"), "more than 2048 dots");
        VERIFY_CONTAINS(refusalOf("# it's\nb = '''\\''''\n[" + numbered(100000, "\"\\\"\".") + "a]"),
                        "more than 2048 dots");
    }

    void filesAsPeopleSaveThemReadLikeCleanOnes()
    {
        const std::string crlf = replaceAll(full, "\n", "\r\n");
        const Names forms{"\ufeff" + full,
                          crlf,
                          replaceAll(full, "\n", "\r"),
                          "\xff\xfe" + utf16(crlf, false),
                          "\xfe\xff" + utf16(full, true),
                          utf16(full, false),
                          replaceAll(full, " ", "\u00a0"),
                          replaceAll(replaceAll(full, "kind =", "KIND ="), "[run]", "[Run]"),
                          replaceAll(full, "[[node]]\nhost = \"nas\"", "[[Node]]\nHost = \" nas \"")};
        for (const std::string& form : forms) {
            QCOMPARE(describe(parse(form)), describe(parse(full)));
        }
        VERIFY_CONTAINS(refusalOf(utf16(replaceAll(smallest, "\n", "\r\n") + "x = 1", true)), ":8: unknown key");
    }

    void localPathsStartAtThePlansFolder()
    {
        const QTemporaryDir temporary;
        const fs::path top = fs::canonical(temporary.path().toStdString());
        const fs::path file = top / "plans/p.toml";
        fs::create_directory(file.parent_path());
        std::ofstream(top / "config").put('\n');
        qputenv("HOME", top.c_str());
        const auto load = [&](std::string_view config, std::string_view path) {
            std::ofstream(file) << "[ssh]\nconfig = '" << config << "'\n"
                                << rack("local", "") << workload << "[[candidate]]\nname = 'A'\npath = '" << path
                                << "'\n";
            return loadPlan(fs::relative(file));
        };
        QVERIFY(load("../config", ".").sshConfig == top / "config");
        QVERIFY(load("~/config", ".").sshConfig == top / "config");
        QCOMPARE(qs(load("~/config", "./data/").candidates[0].path), qs((top / "plans/data").string()));
        QCOMPARE(qs(load("~/config", "~/data").candidates[0].path), qs((top / "data").string()));
        VERIFY_CONTAINS(errorOf<BadInput>([&] { load("config", "."); }),
                        "p.toml:2: config: cannot use " + (top / "plans/config").string() + ": No such file");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { load("~", "."); }), "it is a folder");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { load("~/config", "~al/data"); }),
                        ":10: path: \"~al/data\" names a home");
    }

    void whatIsNoFileIsRefused()
    {
        VERIFY_CONTAINS(errorOf<BadInput>([] { loadPlan("absent.toml"); }),
                        "absent.toml: cannot read the plan: No such file");
        VERIFY_CONTAINS(errorOf<BadInput>([] { loadPlan("/"); }), "Is a directory");
        VERIFY_CONTAINS(errorOf<BadInput>([] { loadPlan("/dev/zero"); }), "larger than 1MiB");
    }

    void aDamagedPlanIsReadOrRefusedByName()
    {
        const std::string_view marks = "[]{}\"'=,.#-\\\n 0a\xc3";
        Random random(1);
        for (int round = 0; round < 10000; ++round) {
            std::string text = full + "gpus = [1, 2]\nreaders = [1, 2, 4]\n";
            for (std::uint64_t left = 1 + random.below(3); left > 0; --left) {
                const std::size_t at = random.below(text.size());
                text.replace(at, random.below(4), 1, marks[random.below(marks.size())]);
            }
            const std::string refusal = refusalOf(text);
            QVERIFY2(refusal == "no error" || refusal.starts_with("/plans/eval.toml:"), refusal.c_str());
        }
    }

    // toml++ treats characters beyond ASCII by tables of its own.
    void anyCharacterOutsideQuotesIsRefusedOrIgnored()
    {
        for (int unit = 0x80; unit < 0xffff; unit += unit < 0x3100 || unit > 0xfe00 ? 1 : 61) {
            VERIFY_CONTAINS(refusalOf("a = 1" + QString(QChar(unit)).toStdString()), "/plans/eval.toml:1: ");
        }
    }
};

QTEST_APPLESS_MAIN(PlanTest)
#include "plan_test.moc"
