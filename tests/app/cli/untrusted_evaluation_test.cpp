#include "core/measure/packing.h"
#include "tests/core/exchange/tool_texts.h"
#include "tests/lab/process.h"
#include "tests/support/checks.h"
#include "tests/support/damage.h"

using namespace fg;
using namespace fg::lab;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

using Words = std::vector<std::string>;

/// Nine that read the file, and then those that write it.
const std::vector<Words> commands{{"results", "e", "--json", "--nodes"},
                                  {"verify", "e"},
                                  {"merge", "mine", "e"},
                                  {"export", "e", "--format", "slim", "-o", "slim"},
                                  {"export", "e", "--format", "csv", "--nodes", "--ticks", "-o", "csv"},
                                  {"report", "e", "-o", "report.html"},
                                  {"compare", "e"},
                                  {"decide", "e"},
                                  {"explain", "e", "4"},
                                  {"exclude", "e", "4", "--reason", "why"},
                                  {"import", "e", "gdsio.txt", "--candidate", "A"},
                                  {"merge", "e", "sound"},
                                  {"run", "plan.toml", "--store", "e"}};

/// A copy of the evaluation, with all that the commands need beside it.
struct Inbox {
    TempDir folder;
    fs::path file = folder / "e";

    explicit Inbox(const fs::path& evaluation)
    {
        fs::copy_file(evaluation, file);
        for (const char* name : {"mine", "sound"}) {
            fs::copy_file(evaluation.parent_path() / "own", folder / name);
        }
        writeFile(folder / "gdsio.txt", gdsioSession);
        writeFile(folder / "plan.toml", "[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '.'\n[run]\n"
                                        "repeats = 1\ninterval = '100ms'\n[[workload]]\nkind = 'block'\nrate = 100\n"
                                        "cache = 'warm'\ndataset_size = '1MiB'\nwarmup = '0s'\nduration = '100ms'\n");
    }

    /// The caps are on the processor's time and on memory, which a busy machine does not change.
    Outcome run(const Words& command) const
    {
        Words words{"prlimit", "--cpu=20", "--data=2000000000", "--core=0", binary("feedgauge")};
        words.insert(words.end(), command.begin(), command.end());
        return lab::run(words, {.directory = folder.path()}, 280s);
    }
};

std::string told(const Words& command, const Outcome& outcome)
{
    return fmt::format("`{}` ended with {}: {}", join(command, " "), outcome.status, outcome.errors);
}

std::string numbersUpTo(int last)
{
    return fmt::format("(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) SELECT i FROM n)",
                       last);
}

/// Makes a table's root a page whose children are all one page, and so on down to its one leaf.
void foldPages(const fs::path& file, const std::string& table)
{
    constexpr std::size_t size = 4096;
    constexpr std::size_t cells = 500;
    const std::size_t root = std::stoul(sql(file, "SELECT rootpage FROM sqlite_schema WHERE name = '" + table + "'"));
    std::string bytes = readFile(file);
    const auto put = [&](std::size_t at, std::size_t value, std::size_t length) {
        for (; length > 0; value >>= 8U) {
            bytes[at + --length] = static_cast<char>(value);
        }
    };
    // https://www.sqlite.org/fileformat2.html#b_tree_pages
    const std::string leaf = bytes.substr((root - 1) * size, size);
    for (std::size_t level = 0, page = root; level < 4; ++level) {
        const std::size_t at = (page - 1) * size;
        bytes += leaf;
        page = bytes.size() / size;
        bytes.replace(at, size, size, '\0');
        put(at, 5, 1);
        put(at + 3, cells, 2);
        put(at + 5, size - (5 * cells), 2);
        put(at + 8, page, 4);
        for (std::size_t cell = 0; cell < cells; ++cell) {
            put(at + 12 + (2 * cell), size - (5 * (cell + 1)), 2);
            put(at + size - (5 * (cell + 1)), page, 4);
        }
    }
    put(28, bytes.size() / size, 4);
    writeFile(file, bytes);
}

} // namespace

class UntrustedEvaluationTest : public QObject {
    Q_OBJECT
    TempDir folder_;
    fs::path small_ = folder_ / "small";

private slots:
    void initTestCase()
    {
        writeSmallEvaluation(small_);
        writeRun(folder_ / "own", 1);
    }

    void everyCommandTakesTheSoundFile()
    {
        const Inbox inbox(small_);
        QCOMPARE(sql(inbox.file, "ANALYZE; SELECT count(*) FROM run"), "10;");
        for (const Words& command : commands) {
            const Outcome outcome = inbox.run(command);
            QVERIFY2(outcome.status == 0, told(command, outcome).c_str());
        }
    }

    void everyCommandRefusesAChangedFrame_data()
    {
        QTest::addColumn<QString>("statements");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const std::string& statements, const char* message) {
            QTest::newRow(name) << qs(statements) << message;
        };
        row("trigger", "CREATE TRIGGER t AFTER INSERT ON run BEGIN DELETE FROM series; END", "added the trigger \"t\"");
        row("view", "CREATE VIEW v AS SELECT 1", "added the view \"v\"");
        row("index", "CREATE INDEX i ON run (length(uuid))", "added the index \"i\"");
        row("lying view", "DROP VIEW totals; CREATE VIEW totals AS SELECT 1e9 AS iops",
            "\"totals\" has been redefined");
        row("dropped", "DROP TABLE outline", "\"outline\" is missing");
        row("endless", "DROP TABLE slim; CREATE VIEW slim AS SELECT i AS run FROM " + numbersUpTo(INT32_MAX),
            "\"slim\" has been redefined");
        row("computed", "ALTER TABLE counter ADD x AS (zeroblob(1e9))", "\"counter\" has been redefined");
        row("type", "UPDATE stream SET duration_ns = 'long'", "\"duration_ns\" is not a whole number");
        row("blob", "UPDATE node SET host = x'41'", "\"host\" is not text");
        row("ticks", "UPDATE stream SET interval_ns = 1e6, duration_ns = 1e16", "times are out of range");
        row("repeat", "UPDATE run SET repeat = 2147483647", "repeat's is out of range");
        row("gap", "DELETE FROM node WHERE run = 4 AND node = 0", "a run's node is missing");
        row("nodes", "INSERT INTO node SELECT 4, i + 1, i, '' FROM " + numbersUpTo(10'000), "more than 10000 nodes");
        row("candidates", "INSERT INTO candidate (name) SELECT i FROM " + numbersUpTo(1000),
            "more than 1000 candidates");
        row("idle", "INSERT OR IGNORE INTO fact SELECT run, node, 'scenario.idle', '' FROM node", "is missing");
    }
    void everyCommandRefusesAChangedFrame()
    {
        QFETCH(const QString, statements);
        QFETCH(const QString, message);
        const Inbox inbox(small_);
        change(inbox.file, statements.toStdString());
        const std::string before = readFile(inbox.file) + readFile(inbox.folder / "mine");
        for (const Words& command : commands) {
            const Outcome outcome = inbox.run(command);
            VERIFY_CONTAINS(told(command, outcome), message);
            QVERIFY2(outcome.status == 2 && readFile(inbox.file) + readFile(inbox.folder / "mine") == before,
                     told(command, outcome).c_str());
        }
        QCOMPARE(filesIn(inbox.folder), 5U);
    }

    void aFullEvaluationTakesNoMoreAndStaysReadable()
    {
        const Inbox inbox(small_);
        change(inbox.file, "INSERT INTO candidate (name) SELECT i FROM " + numbersUpTo(997));
        for (const Words& command : std::span(commands).last(3)) {
            VERIFY_CONTAINS(told(command, inbox.run(command)), "it would have more than 1000 candidates");
        }
        QCOMPARE(inbox.run(commands.front()).status, 0);
    }

    void aRunOfAnotherKindThanItsFiguresIsRead()
    {
        const Inbox inbox(small_);
        change(inbox.file, "UPDATE stream SET kind = 'trace', governing_metric = 'gpu.stall'");
        QCOMPARE(inbox.run(commands.front()).status, 0);
    }

    void ticksFarPastTheEndAreRefused()
    {
        const Inbox inbox(small_);
        change(inbox.file, "INSERT INTO interval VALUES (4, 0, 1, -1, 2000000000, 1, 1, 0, 0, NULL, NULL, 0)");
        for (const Words& command : std::span(commands).first(9)) {
            const Outcome outcome = inbox.run(command);
            VERIFY_CONTAINS(told(command, outcome) + outcome.output,
                            command[0] == "verify" ? "its measurements are damaged" : "ticks are out of range");
        }
    }

    void histogramsThatUnpackToGigabytesAreRefused()
    {
        // Two operations, in the first bucket and the last: 20 bytes that take 42 kB.
        Tally tally{.count = 2};
        tally.latency.record(0ns);
        tally.latency.record(40h);
        Packer out;
        tally.latency.pack(out);
        const Inbox inbox(small_);
        change(inbox.file,
               fmt::format("INSERT INTO series SELECT 4, 0, 256, -1, 0, i, 2, 0, 0, 0, 0, 0, x'00{0}{0}{0}' FROM {1}",
                           QByteArray::fromStdString(out.bytes()).toHex().toStdString(), numbersUpTo(30'000)));
        VERIFY_CONTAINS(told({}, inbox.run(commands.front())), "far more than a file of its size can need");
    }

    void pagesThatHoldRowsWithoutEndAreRefused()
    {
        const Inbox inbox(small_);
        change(inbox.file, "INSERT INTO exclusion VALUES (4, 'why')");
        foldPages(inbox.file, "exclusion");
        VERIFY_CONTAINS(told({}, inbox.run(commands.front())), "more rows than a file of its size can hold");
    }

    void aChangedSourceDoesNotSpread()
    {
        const Inbox inbox(small_);
        QCOMPARE(inbox.run({"import", "e", "gdsio.txt", "--candidate", "A"}).status, 0);
        change(inbox.file, "UPDATE source SET content = 'other', size = 5");
        for (const Words& command :
             {Words{"merge", "mine", "e"}, {"export", "e", "--format", "sources", "-o", "out"}}) {
            VERIFY_CONTAINS(told(command, inbox.run(command)), "its copy of \"gdsio.txt\" has changed");
        }
    }

    /// FEEDGAUGE_DAMAGES sets how many, for a longer hunt.
    void anyDamageIsReadOrNamed()
    {
        const int count = std::max(qEnvironmentVariableIntValue("FEEDGAUGE_DAMAGES"), 20);
        int refused = 0;
        QStringList faults;
        for (int seed = 0; seed < count; ++seed) {
            const Inbox inbox(small_);
            const std::string damage = Vandal(seed).damage(inbox.file);
            for (const Words& command : std::span(commands).first(commands.size() - (seed % 8 == 0 ? 0 : 1))) {
                const Outcome outcome = inbox.run(command);
                const bool isNamed = outcome.status == 2 && outcome.errors.find("cannot ") != std::string::npos;
                const bool isFound = outcome.status == 1 && command[0] == "verify";
                refused += isNamed ? 1 : 0;
                if ((outcome.status != 0 && !isNamed && !isFound) ||
                    (outcome.output + outcome.errors).find('\x1b') != std::string::npos) {
                    faults << qs(fmt::format("{}, {}: {}", seed, damage, told(command, outcome)));
                    qWarning("%s", qPrintable(faults.back()));
                }
            }
        }
        QCOMPARE(faults.size(), 0);
        QVERIFY(refused > count);
    }
};

QTEST_GUILESS_MAIN(UntrustedEvaluationTest)
#include "untrusted_evaluation_test.moc"
