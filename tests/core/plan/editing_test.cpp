#include "core/measure/text.h"
#include "core/plan/commands.h"
#include "core/plan/editing.h"
#include "core/plan/fields.h"
#include "core/plan/plan_file.h"
#include "core/plan/starter.h"
#include "core/plan/writes.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <QTemporaryDir>

#include <fstream>
#include <map>

using namespace fg;
using namespace fg::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

const std::string smallest = "[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '/mnt/a'\n";

/// The same things, in each of the ways that TOML has to write them.
const std::vector<std::string> samples{
    "# Für den Einkauf ✓\ntitle = \"评估\" # eins\n\n[[Node]] # zwei\n  HOST = 'a#b'\n[[node]]\nhost = [\n 'x', # "
    "drei\n"
    " 'y',\n]\n[[workload]]\nkind = \"\"\"\ntraining\"\"\"\ncheckpoint = { size = '1GiB', every = '1s' } # vier\n"
    "[[workload]]\ngpus = 1_0\n[workload.checkpoint] \nsize = 4.50 # fünf\n[run]\n# sechs\nrepeats=2",
    "node = [{ host = 'é', rack = \"r\" }, {host='b'}] # eins\nrun.repeats = 3\n\n# zwei\n[[workload]]\n"
    "\"checkpoint\".size = 1\ncheckpoint . every = 2 # drei\n\n[[workload]]\n",
    "run = {}\nworkload = [\n  { checkpoint.size = 1, gpus = [1, 2] }, # eins\n  { checkpoint = { size = 2 } },\n]\n"
    "[[node]]\n[[node]]",
};

using Flat = std::map<std::string, std::vector<std::string>>;

std::string nameOf(const TableRef& table, const std::string& key)
{
    return table.name + "/" + std::to_string(table.index) + "/" + key;
}

Flat flat(const std::string& text)
{
    Flat values;
    for (const OutlineTable& table : outlineOf(text).tables) {
        for (const OutlineEntry& entry : table.entries) {
            values[nameOf(table.ref, entry.key)] = entry.values;
        }
    }
    return values;
}

template <class Item>
Item anyOf(const std::vector<Item>& items)
{
    return items[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, items.size()))];
}

std::string anyText()
{
    std::string text;
    for (int length = *rc::gen::inRange(0, 8); length > 0; --length) {
        text += anyOf<std::string>({"a", "\"", "'", "\\", "#", "=", ",", "[", "}", "\n", "\t", " ", "é", "節", "😀"});
    }
    return text;
}

Field fieldOf(const std::string& workload, const std::string& key)
{
    const std::vector<Field> fields = fieldsOf(outlineOf("[[workload]]\n" + workload).table({"workload"}));
    return fields.at(std::ranges::find(fields, key, &Field::key) - fields.begin());
}

PlanProblem problemIn(const std::string& text)
{
    try {
        parsePlan(text, "/plan.toml");
    } catch (const BadInput& error) {
        return problemOf(error, text);
    }
    return {};
}

struct Folder {
    QTemporaryDir directory;
    fs::path path = fs::canonical(directory.path().toStdString());

    fs::path write(const std::string& name, const std::string& text) const
    {
        fs::create_directories((path / name).parent_path());
        std::ofstream(path / name) << text;
        return path / name;
    }
};

Plan planWithSshConfig(const fs::path& config)
{
    return parsePlan("[ssh]\nconfig = '" + config.string() + "'\n" + replaceAll(smallest, "local", "gpu01.example") +
                         "[[workload]]\nkind = 'block'",
                     "/plan.toml");
}

} // namespace

class EditingTest : public QObject {
    Q_OBJECT

private slots:
    void editChangesOnlyItsOwnValue()
    {
        const std::string text =
            "# ü\n[[node]]\n  Host   = 'é'  # mine\n\n# next\n[[workload]]\ncheckpoint = { size = 1 }";
        QCOMPARE(qs(withValue(text, {"node"}, "host", "\"b\"")), qs(replaceAll(text, "'é'", "\"b\"")));
        QCOMPARE(qs(withValue(text, {"node"}, "rack", "1")), qs(replaceAll(text, "mine\n", "mine\n  rack = 1\n")));
        QCOMPARE(qs(withValue(text, {"workload"}, "checkpoint.every", "2")),
                 qs(replaceAll(text, "1 }", "1, every = 2 }")));
        QCOMPARE(qs(withValue(text, {"run"}, "repeats", "2")), qs(text + "\n\n[run]\nrepeats = 2\n"));
        QCOMPARE(qs(withValue(text, {}, "title", "'t'")), qs("title = 't'\n\n" + text));
        QCOMPARE(qs(withoutValue(text, {"node"}, "host")), qs(replaceAll(text, "  Host   = 'é'  ", "")));
        QCOMPARE(qs(withoutValue(text, {"workload"}, "checkpoint.size")),
                 qs(replaceAll(text, "checkpoint = { size = 1 }", "")));
        QCOMPARE(qs(withTable(text, "node", {"host = 'c'"})),
                 qs(replaceAll(text, "mine\n", "mine\n\n[[node]]\nhost = 'c'\n")));
        QCOMPARE(qs(withoutTable(text, {"node"})), qs(replaceAll(text, "[[node]]\n  Host   = 'é'  # mine\n", "")));
        VERIFY_CONTAINS(
            errorOf([&] { withValue("[[workload]]\ncheckpoint = 1", {"workload"}, "checkpoint.size", "2"); }),
            "Change it in the text");
    }

    void anyEditsKeepOtherValuesAndEveryComment()
    {
        QVERIFY(holds([] {
            const std::string original = anyOf(samples);
            std::string text = original;
            Flat expected = flat(text);
            for (int edit = 0; edit < 12; ++edit) {
                const auto table = anyOf<TableRef>({{}, {"run"}, {"node"}, {"node", 1}, {"workload"}, {"workload", 1}});
                const auto key = table.name == "workload"
                                     ? anyOf<std::string>({"kind", "gpus", "checkpoint.size", "checkpoint.every"})
                                     : anyOf<std::string>({"title", "host", "rack", "repeats"});
                if (anyOf<int>({0, 1}) == 0) {
                    text = withoutValue(text, table, key);
                    expected.erase(nameOf(table, key));
                } else {
                    const std::string value = anyText();
                    text = withValue(text, table, key, tomlString(value));
                    expected[nameOf(table, key)] = {value};
                }
                RC_LOG() << text << "\n----\n";
                RC_ASSERT(flat(text) == expected);
            }
            for (const char* comment :
                 {"# Für den Einkauf ✓", "# eins", "# zwei", "# drei", "# vier", "# fünf", "# sechs"}) {
                RC_ASSERT((text.find(comment) == std::string::npos) == (original.find(comment) == std::string::npos));
            }
        }));
    }

    void tablesComeAndGoWithoutTouchingTheOthers()
    {
        QVERIFY(holds([] {
            std::string text = anyOf(samples);
            const auto name = anyOf<std::string>({"node", "workload"});
            const auto tablesIn = [&] {
                std::vector<Flat> tables(outlineOf(text).count(name));
                for (std::size_t index = 0; index < tables.size(); ++index) {
                    for (const OutlineEntry& entry : outlineOf(text).table({name, index}).entries) {
                        tables[index][entry.key] = entry.values;
                    }
                }
                return tables;
            };
            const auto therest = [&] {
                Flat values = flat(text);
                std::erase_if(values, [&](const auto& value) { return value.first.starts_with(name); });
                return values;
            };
            std::vector<Flat> expected = tablesIn();
            const Flat others = therest();
            for (int edit = 0; edit < 6; ++edit) {
                if (expected.empty() || anyOf<int>({0, 1}) == 0) {
                    const std::string value = anyText();
                    text = withTable(text, name, {"# new", "name = " + tomlString(value)});
                    expected.push_back({{"name", {value}}});
                } else {
                    const auto index = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, expected.size()));
                    text = withoutTable(text, {name, index});
                    expected.erase(expected.begin() + static_cast<std::ptrdiff_t>(index));
                }
                RC_LOG() << text << "\n----\n";
                RC_ASSERT(tablesIn() == expected);
                RC_ASSERT(therest() == others);
            }
        }));
    }

    void fieldsComeFromTheSettingsAndThePreset()
    {
        QCOMPARE(qs(fieldOf("kind = 'block'", "queue_depth").placeholder), "32");
        QCOMPARE(qs(fieldOf("preset = 'unet3d-h100'", "step_time").placeholder), "323ms");
        QCOMPARE(qs(fieldOf("preset = 'screen'", "duration").placeholder), "each workload's own");
        QCOMPARE(qs(join(fieldOf("kind = 'block'", "cache").choices, " ")), "direct cold warm");
        QCOMPARE(qs(fieldOf("kind = 'block'", "shrink").help), "Divides the amounts of data, to fit a small lab.");
        VERIFY_CONTAINS(fieldOf("kind = 'block'\nblok = 1", "blok").help, "does not belong");

        const auto typed = [](const char* key, const char* text) {
            return qs(fieldOf("kind = 'block'", key).toml(text));
        };
        QCOMPARE(typed("queue_depth", " 1, 8, 64 "), "[1, 8, 64]");
        QCOMPARE(typed("queue_depth", "[1,8]"), "[1, 8]");
        QCOMPARE(typed("rate", "20,000"), "\"20,000\"");
        QCOMPARE(typed("rate", "1MB/s, 2MB/s"), "[\"1MB/s\", \"2MB/s\"]");
        QCOMPARE(typed("block_size", "4KiB, 1MiB"), "[\"4KiB\", \"1MiB\"]");
        QCOMPARE(typed("block_size", "4KiB:70, 64KiB:30"), "\"4KiB:70, 64KiB:30\"");
        QCOMPARE(typed("workers", "08"), "\"08\"");
        QCOMPARE(typed("name", "1, 2"), "\"1, 2\"");
        QCOMPARE(typed("workers", " "), "");
        const Field operations = fieldOf("kind = 'metadata'", "operations");
        QCOMPARE(qs(operations.toml(operations.shown({"stat", "open"}))), "[\"stat\", \"open\"]");
        QCOMPARE(qs(operations.toml(operations.shown({"stat, open"}))), "\"stat, open\"");
    }

    void problemPointsAtItsField()
    {
        const auto placeOf = [](const std::string& text) {
            const PlanProblem problem = problemIn(text);
            return qs((problem.table ? nameOf(*problem.table, problem.key) : "none") + ":" +
                      std::to_string(problem.line));
        };
        const std::string first = smallest + "[[workload]]\nkind = 'block'\n[[workload]]\n";
        QCOMPARE(placeOf(first + "kind = 'training'\ncheckpoint = { size = '1GiB', every = 'x' }"),
                 "workload/1/checkpoint.every:10");
        QCOMPARE(placeOf(first + "kind = 'vector'\nbeam = [\n1,\n0]"), "workload/1/beam:12");
        QCOMPARE(placeOf(first + "kind = 'vector'\nbeem = 1"), "workload/1/beem:10");
        QCOMPARE(placeOf("[[node]]\nrack = 'r'"), "node/0/host:1");
        QCOMPARE(placeOf(first + "kind = vector"), "none:9");
        QCOMPARE(placeOf(smallest), "none:0");
    }

    void everyOfferFitsIntoOnePlanTwice()
    {
        Answers answers{.title = "R&D \"2027\" \\", .hosts = "gpu[1-2].example", .candidates = {{"甲", "/mnt/a"}}};
        std::size_t presetsOffered = 0;
        const QTemporaryDir folder;
        const std::string trace = folder.filePath("a \"job\".iolog").toStdString();
        std::ofstream(trace) << "fio version 2 iolog\nf read 0 4096\n";
        for (const Shelf& shelf : gallery()) {
            for (Offer offer : shelf.offers) {
                offer.file = offer.file ? std::optional(trace) : std::nullopt;
                answers.workloads.insert(answers.workloads.end(), 2, offer);
                presetsOffered += offer.key == "preset" ? 1 : 0;
            }
        }
        QCOMPARE(presetsOffered, presets().size());
        const Plan plan = parsePlan(starterPlan(answers), "/plan.toml");
        QCOMPARE(qs(plan.title), "R&D \"2027\" \\");
        QCOMPARE(plan.nodes.size(), 2U);
        QVERIFY(plan.workloads.size() > answers.workloads.size());
    }

    void writesAreCountedForEachCandidate()
    {
        // Two nodes hold 1 GiB each and write it twice more in each of 3 runs; 3 runs save 8 GiB; 3 write for 10 s.
        const Writes writes = writesOf(parsePlan(replaceAll(smallest, "local", "n[1-2]") +
                                                     "[run]\nscales = 'slice'\n[[workload]]\nkind = "
                                                     "'block'\nprecondition = 2\nread_percent = 0\nwarmup = '1s'\n"
                                                     "duration = '9s'\n[[workload]]\nkind = 'checkpoint'\nsize = "
                                                     "'8GiB'\n[[workload]]\nname = 'r'\nkind = 'block'",
                                                 "/plan.toml"));
        QCOMPARE(writes.atLeast.count, (2 + 12 + 24) * gib);
        QCOMPARE(writes.writing, 30s);
    }

    void savingKeepsTheEncodingAndEveryUnchangedLine()
    {
        QCOMPARE(encodedLike("a = 2\n# b c\nd = 1\n", "\ufeffa = 1\r\n# b\u00a0c\r\n"),
                 "\ufeffa = 2\r\n# b\u00a0c\r\nd = 1\r\n"s);
        QCOMPARE(encodedLike("b\n", "\xff\xfe"
                                    "a\0\r\0\n\0"s),
                 "\xff\xfe"
                 "b\0\r\0\n\0"s);
        QCOMPARE(encodedLike("b\n", "\0a\0\n"s), "\0b\0\n"s);
        QVERIFY(holds([] {
            const auto anyFile = [] {
                auto bytes = anyOf<std::string>({"#", "\ufeff#"});
                for (int length = *rc::gen::inRange(0, 20); length > 0; --length) {
                    bytes += anyOf<std::string>({"a", "é", "\u00a0", "\n", "\r\n", "\r", "\n\n"});
                }
                return bytes;
            };
            const std::string earlier = anyFile();
            const std::string other = plainText(anyFile());
            RC_ASSERT(encodedLike(plainText(earlier), earlier) == earlier);
            RC_ASSERT(plainText(encodedLike(other, earlier)) == other);
        }));
    }

    void savingLosesNobodysWork()
    {
        const Folder folder;
        const fs::path file = folder.write("real.toml", "old");
        fs::permissions(file, fs::perms(0640));
        fs::create_symlink(file, folder.path / "link.toml");
        writePlanFile(folder.path / "link.toml", "new", "old");
        QCOMPARE(qs(readPlanFile(file)), "new");
        QCOMPARE(fs::status(file).permissions(), fs::perms(0640));

        VERIFY_CONTAINS(errorOf([&] { writePlanFile(file, "x", "old"); }), "something else has changed the file");
        VERIFY_CONTAINS(errorOf([&] { writePlanFile(file, "x", ""); }), "such a file already");
        VERIFY_CONTAINS(errorOf([&] { writePlanFile(folder.path / "gone/a.toml", "x", "old"); }),
                        "folder does not exist");
        fs::permissions(file, fs::perms(0440));
        VERIFY_CONTAINS(errorOf([&] { writePlanFile(file, "x", "new"); }), "read-only");
        QCOMPARE(qs(readPlanFile(file)), "new");
        QCOMPARE(std::distance(fs::directory_iterator(folder.path), {}), 2);
    }

    void commandsOfAnSshConfigAreFoundAndMustBeAllowed()
    {
        const Folder home;
        qputenv("HOME", home.path.c_str());
        const fs::path own = home.write(".ssh/config", "ProxyCommand mine\n");
        const fs::path included = home.write(".ssh/more/a b.conf", "Match host x !EXEC \"true\"\r\nInclude ~/team\n");
        const fs::path config = home.write("team", "# ProxyCommand no\nProxyCommand none\nProxyJump a@b:22,c # (two)\n"
                                                   "  proxycommand=nc %h %p\nInclude config absent \"more/a *.conf\"\n"
                                                   "HostName $(hostname)\nMatch host executor\n");
        const std::vector<std::string> expected{config.string() + ":4: proxycommand=nc %h %p",
                                                included.string() + ":1: Match host x !EXEC \"true\"",
                                                config.string() + ":6: HostName $(hostname)"};
        const Plan plan = planWithSshConfig(config);
        QCOMPARE(qs(join(commandsIn(plan), "\n")), qs(join(expected, "\n")));
        QVERIFY(allowedSshConfig(plan, expected) == config);
        VERIFY_CONTAINS(errorOf<BadInput>([&] { allowedSshConfig(plan, std::span(expected).first(2)); }), expected[2]);
        const fs::path quoted =
            home.write("quoted", "\"ProxyCommand\"nc\nMatch user o'b exec true\nUser=\"a b\"\n#\"\n");
        QCOMPARE(commandsIn(planWithSshConfig(quoted)).size(), 2U);
        QVERIFY(commandsIn(planWithSshConfig(own)).empty());
        QVERIFY(commandsIn(planWithSshConfig("/dev/null")).empty());
    }

    void rareSpellingsHideNoCommand_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<bool>("includes");
        for (const char* line : {R"(="ProxyCommand"touch x)", R"(= Proxy"Command"touch x)", "=ProxyCommand touch x",
                                 "SmartcardDevice /lib/x.so"}) {
            QTest::newRow(line) << line << false;
        }
        for (const char* line : {"=Include=HOME/dir/more", " = Include HOME/dir/more", "Include ~//dir/more"}) {
            QTest::newRow(line) << line << true;
        }
    }
    void rareSpellingsHideNoCommand()
    {
        QFETCH(QString, line);
        QFETCH(const bool, includes);
        const Folder home;
        qputenv("HOME", home.path.c_str());
        std::ignore = home.write("dir/more", "LocalCommand touch y\n");
        const std::string text = line.replace("HOME", home.path.c_str()).toStdString();
        const std::vector<std::string> found = commandsIn(planWithSshConfig(home.write("team", text + "\n=\n")));
        QCOMPARE(found.size(), 1U);
        VERIFY_CONTAINS(found[0], includes ? "dir/more:1: LocalCommand touch y" : "team:1: " + text);
    }
};

QTEST_APPLESS_MAIN(EditingTest)
#include "editing_test.moc"
