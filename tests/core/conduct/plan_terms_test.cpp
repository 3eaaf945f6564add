#include "core/conduct/terms.h"
#include "core/measure/text.h"
#include "core/plan/editing.h"
#include "core/plan/fields.h"
#include "core/record/bucket_facts.h"
#include "core/store/last_plan.h"
#include "core/store/merge.h"
#include "core/store/reader.h"
#include "core/store/slim.h"
#include "core/store/terms.h"
#include "core/terms/metric_name.h"
#include "tests/core/store/files.h"
#include "tests/support/checks.h"
#include "workloads/workload.h"

#include <fmt/core.h>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

using Names = std::vector<std::string>;

const std::string smallest =
    "[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '/mnt/a'\n[[workload]]\nkind = 'block'\n";

Plan parse(const std::string& text)
{
    return parsePlan(text, "/plans/plan.toml");
}

/// Four lines, from line 8 after `smallest`.
std::string requirement(const std::string& limit, const std::string& on = "block")
{
    return fmt::format("[[requirement]]\nworkload = '{}'\nmetric = 'read.p99'\nat_most = '{}'\n", on, limit);
}

Terms termsIn(const std::string& tables)
{
    return termsOfPlan(parse(smallest + tables), {}).terms;
}

struct Desk {
    lab::TempDir folder;
    fs::path evaluation = folder / "e.feedgauge";

    /// What it says.
    std::string update(const std::string& text, const char* name = "plan.toml") const
    {
        fs::create_directories((folder / name).parent_path());
        lab::writeFile(folder / name, text);
        const TermsTakenIn taken = takeInFile(folder / name, evaluation);
        std::string said = join(taken.notices, "\n");
        for (const TermChange& change : taken.changes) {
            said += describe(change);
        }
        return said;
    }
    [[nodiscard]] Term term(const char* table) const { return termIn(termsOf(evaluation), table); }
    void backdate(const std::string& time) const { sql(evaluation, "UPDATE term SET set_at = '" + time + "'"); }
};

} // namespace

class PlanTermsTest : public QObject {
    Q_OBJECT

private slots:
    void everyRecordedOperationHasMetrics()
    {
        std::vector<std::string_view> recorded(opNames.begin(), opNames.end());
        recorded.push_back(firstByteSeries);
        QVERIFY(std::ranges::equal(operationNames(), recorded));
    }

    void tomlValuesArriveAsTextThatMeansTheSame()
    {
        const Terms terms =
            termsIn("[Cost]\nGPU_hour = 2.125\nstaff_year = 1200.125\ngpus = 1_024\ndowntime_hour = 1e6\n"
                    "[report]\nbaseline = 'a'\nauthor = true\ntitle = 2.50\nwithout = ['growth', 'network']\n"
                    "decision = '''\r\nBuy A.\r\n\tSoon.\r\n'''\n");
        const Term cost = termIn(terms, "cost");
        QCOMPARE(cost.number("gpu_hour"), 2.125);
        QCOMPARE(cost.number("staff_year"), 1200.125);
        QCOMPARE(cost.number("gpus"), 1024);
        QCOMPARE(cost.number("downtime_hour"), 1e6);
        QCOMPARE(termIn(terms, "report").values, (decltype(Term::values){{"baseline", "A"},
                                                                         {"author", "true"},
                                                                         {"title", "2.50"},
                                                                         {"without", "growth, network"},
                                                                         {"decision", "Buy A.\n Soon."}}));
    }

    void aFormGivesBackWhatItShows()
    {
        const std::string tables = "[cost]\ngpu_hour = 2.125\nyears = 5\n[report]\ndecision = '''\"A\"\nor B'''\n";
        std::string text = tables;
        for (const OutlineTable& table : outlineOf(tables).tables) {
            for (const Field& field : fieldsOf(table)) {
                if (const OutlineEntry* entry = table.find(field.key)) {
                    text = withValue(text, table.ref, field.key, field.toml(field.shown(entry->values)));
                }
            }
        }
        QVERIFY(text != tables);
        QCOMPARE(termsIn(text), termsIn(tables));
    }

    void mistakesNameTheirLine()
    {
        for (const auto& [tables, message] : std::vector<std::pair<std::string, const char*>>{
                 {requirement("2ms") + "at_mots = 1\n", ":12: unknown key \"at_mots\" in [[requirement]]. The nearest "
                                                        "known key is \"at_most\""},
                 {"[[requirements]]\n", "nearest known key is \"requirement\""},
                 {requirement("2ms", "blok"), ":9: workload: there is no workload \"blok\". Did you mean \"block\"?"},
                 {requirement("2GB/s"), ":11: at_most: for read.p99, \"2GB/s\" is not a time"},
                 {requirement("2ms") + requirement("2ms"), "is already on line 8"},
                 {"[[quote]]\nappliance = 5\n", ":8: candidate: it is missing"},
                 {"[[cost]]\n", "Write [cost]"},
                 {"[cost]\ngpu_hour = nan\n", ":9: gpu_hour: \"nan\" is not a number"},
                 {"[[quote]]\ncandidate = 'A'\nappliance = 250.000\n",
                  ":10: appliance: the point in \"250.000\" could"},
                 {"[cost]\nstaff_year = 1.250\n", "Write \"1250\" for the one, or \"1.25\" for the other"},
                 {"[[claim]]\ncandidate = 'A'\nname = 'c'\niops = 7.000\n", "thousands or decimals"},
                 {"[[requirement]]\nworkload = 'block'\nmetric = 'read.iops'\nat_least = 20.000\n",
                  "thousands or decimals"},
                 {"[cost]\ngpu_hour = -2.125\n", "is negative"},
                 {"[cost]\ncurrency = 'USD'\n[[quote]]\ncandidate = 'A'\nsupport = '€5'\n",
                  ":12: support: \"€5\" is in EUR"},
                 {"[[rating]]\ncandidate = 'A'\nfeature = 'Snapshot'\nscore = 1\n", "Did you mean \"Snapshots\"?"},
                 {join(Names(1001, "[[feature]]\nname = 'f'\n"), ""), ":2008: a plan can have 1000"}}) {
            const std::string text = smallest + tables;
            VERIFY_CONTAINS(errorOf<BadInput>([&] { parse(text); }), message);
        }
    }

    void sweepsMixesAndSuitesCanBeNamedWholeOrInPart()
    {
        const std::string workloads =
            "[[workload]]\nname = 'deep'\nkind = 'block'\nqueue_depth = [1, 8]\nworkers = [1, 2]\n"
            "[[workload]]\nname = 'meta'\nkind = 'metadata'\n[[workload]]\nname = 'day'\nmix = ['block', 'meta']\n"
            "[[workload]]\nname = 'first'\npreset = 'screen'\n";
        const Plan plan = parse(smallest + workloads);
        for (const std::string& name : Names{"deep", plan.workloads[1].name, plan.workloads[1].sweepName, "day",
                                             "day: meta", "first", plan.workloads.back().name}) {
            QCOMPARE(termsIn(workloads + requirement("2ms", name)).at(0).text("workload"), name);
        }
    }

    void aTermsTimeMovesOnlyWithItsMeaning()
    {
        const Desk desk;
        VERIFY_CONTAINS(desk.update(smallest + requirement("2ms")), "Added [[requirement]]");
        QCOMPARE(StoreReader(desk.evaluation).candidates(), Names{"A"});
        desk.backdate("2026-01-01T00:00:00Z");
        writeRun(desk.evaluation, 1);
        const std::string bytes = lab::readFile(desk.evaluation);
        QCOMPARE(desk.update(smallest + requirement("2ms")), "");
        QVERIFY(lab::readFile(desk.evaluation) == bytes);

        desk.update(smallest + requirement("2000us") + "note = 'As agreed'\n");
        QCOMPARE(sql(desk.evaluation, "SELECT kind, value, set_at, last_run FROM terms WHERE key = 'at_most'"),
                 "requirement|2000us|2026-01-01T00:00:00Z|0;");
        QCOMPARE(termChangesIn(parsePlan(smallest + requirement("3ms"), desk.folder / "plan.toml"), desk.evaluation),
                 1U);
        VERIFY_CONTAINS(desk.update(smallest + requirement("3ms")), "at_most from \"2000us\" to \"3ms\", no note.");
        QCOMPARE(desk.term("requirement").lastRun, 1);
        QVERIFY(desk.term("requirement").setAt != "2026-01-01T00:00:00Z");
        VERIFY_CONTAINS(lastPlanOf(desk.evaluation), "3ms");
    }

    void aFileOfTermsMustFitTheEvaluation()
    {
        const Desk desk;
        VERIFY_CONTAINS(errorOf<BadInput>([&] { desk.update("[cost]\nyears = 5\n"); }), "cannot read");
        writeRun(desk.evaluation, 1);
        desk.update(requirement("2ms", "reads") + "[cost]\ncurrency = 'EUR'\n");
        const Terms before = termsOf(desk.evaluation);
        QCOMPARE(before.size(), 2U);
        VERIFY_CONTAINS(errorOf<BadInput>([&] { desk.update(requirement("2ms", "read")); }), "Did you mean \"reads\"");
        VERIFY_CONTAINS(errorOf<BadInput>([&] {
                            desk.update(requirement("1ms", "reads") + "[[quote]]\ncandidate = 'A'\nfabric = '$5'",
                                        "q.toml");
                        }),
                        "is in EUR");
        VERIFY_CONTAINS(errorOf<BadTerm>([&] { saveTerm(desk.evaluation, {"cost", {{"years", "3"}}}); }),
                        "already has");
        QCOMPARE(termsOf(desk.evaluation), before);
    }

    void filesOfOneNameInTwoFoldersAreTwoFiles()
    {
        const Desk desk;
        const std::string both = smallest + "[[candidate]]\nname = 'B'\npath = '/mnt/b'\n";
        desk.update(both + requirement("2ms"), "A/plan.toml");
        QCOMPARE(desk.update(both, "B/plan.toml"), "");
        desk.update("[[quote]]\ncandidate = 'A'\n", "A/quote.toml");
        QCOMPARE(desk.update("[[quote]]\ncandidate = 'B'\n", "B/quote.toml"), "Added [[quote]] \"B\".");
        QCOMPARE(termsOf(desk.evaluation).size(), 3U);
        QCOMPARE(desk.update("", "B/../A/quote.toml"), "Removed [[quote]] \"A\".");
        desk.update("title = 'Ours'\n[cost]\nyears = 5\n", "A/cost.toml");
        QCOMPARE(desk.update("title = 'Ours'\n", "B/cost.toml"), "Removed [cost].");
    }

    void whatAnotherPlanStillHasIsNamed()
    {
        const Desk desk;
        const std::string first = smallest + requirement("2ms") + "[cost]\nyears = 5\ngpus = 8\n";
        const std::string second = smallest + "[cost]\ngpus = 8\n";
        desk.update(first, "v1.toml");
        QCOMPARE(desk.update(first, "v2.toml"), "");
        const std::string said = desk.update(second, "v2.toml");
        VERIFY_CONTAINS(said, "Kept [[requirement]]");
        VERIFY_CONTAINS(said, "Kept years of [cost], which also came from \"v1\".");
        QVERIFY(said.find("gpus") == std::string::npos);
        QVERIFY(desk.update(second, "v1.toml").starts_with("Changed [cost]: no years.Removed [[requirement]]"));
    }

    void anEmptyFileIsCalledEmpty()
    {
        const Desk desk;
        VERIFY_CONTAINS(errorOf<BadInput>([&] { desk.update(""); }), "plan.toml: it is empty");
        writeRun(desk.evaluation, 1);
        VERIFY_CONTAINS(errorOf<BadInput>([&] { desk.update("# Prices\n"); }), "plan.toml: it is empty");
    }

    void aMergeFillsAbsentKeysInOneCurrency()
    {
        const Desk theirs;
        theirs.update(smallest + requirement("2ms") + "note = 'Theirs'\n" +
                      "[cost]\ncurrency = 'EUR'\nyears = 3\ngpus = 8\ngpu_hour = 2\n");
        using Values = decltype(Term::values);
        for (const auto& [cost, expected] : std::vector<std::pair<std::string, Values>>{
                 {"gpus = 64", {{"currency", "EUR"}, {"years", "3"}, {"gpus", "64"}, {"gpu_hour", "2"}}},
                 {"currency = 'USD'", {{"currency", "USD"}, {"years", "3"}, {"gpus", "8"}}},
                 {"staff_year = '$9'", {{"staff_year", "$9"}, {"years", "3"}, {"gpus", "8"}}}}) {
            const Desk ours;
            ours.update((smallest + requirement("2ms")).append("[cost]\n").append(cost));
            const MergeOutcome outcome = mergeEvaluations(ours.evaluation, theirs.evaluation);
            QVERIFY(outcome.changed());
            QCOMPARE(outcome.termsKept, Names{"[cost]"});
            QCOMPARE(ours.term("cost").values, expected);
            QCOMPARE(ours.term("requirement").text("note"), "");
            const Terms once = termsOf(ours.evaluation);
            QVERIFY(!mergeEvaluations(ours.evaluation, theirs.evaluation).changed());
            QCOMPARE(termsOf(ours.evaluation), once);
        }
    }

    void aMergedPlanGoesOnChangingItsTerms()
    {
        const Desk ours;
        const Desk theirs;
        ours.update(smallest + "[cost]\ngpus = 8\n", "ours.toml");
        theirs.update(smallest + requirement("2ms") + "[cost]\nyears = 3\n");
        mergeEvaluations(ours.evaluation, theirs.evaluation);
        VERIFY_CONTAINS(ours.update(smallest + requirement("3ms")), "at_most from \"2ms\" to \"3ms\"");
        QCOMPARE(termsOf(ours.evaluation).size(), 2U);
        QCOMPARE(ours.term("cost").values, (decltype(Term::values){{"gpus", "8"}}));
    }

    void aLogoOutlastsItsFile()
    {
        const Desk desk;
        const std::string plan = smallest + "[report]\nlogo = 'logo.svg'\n";
        lab::writeFile(desk.folder / "logo.svg", "<svg/>" + std::string(900'000, ' '));
        desk.update(plan);
        const std::string logo = desk.term("report").text("logo");
        QVERIFY(logo.starts_with("data:image/svg+xml;base64,PHN2Zy8+") && logo.size() > 1'200'000);
        fs::remove(desk.folder / "logo.svg");
        VERIFY_CONTAINS(desk.update(plan + "author = 'Ops'\n"), "was not found");
        QVERIFY(desk.term("report").text("logo") == logo);
        lab::writeFile(desk.folder / "logo.svg", "GIF89a");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { desk.update(plan); }), ":9: logo: it is no PNG");
    }

    void mergesAndSlimCopiesKeepTermsAndTheirTimes()
    {
        const Desk ours;
        const Desk theirs;
        theirs.update(smallest + requirement("2ms") + "[cost]\nyears = 3\ncurrency = 'EUR'\n" +
                      "[[quote]]\ncandidate = 'A'\nfabric = 5\n");
        writeRun(theirs.evaluation, 1);
        // After the run, but by a clock that was behind.
        saveTerm(theirs.evaluation,
                 {"requirement", {{"workload", "block"}, {"metric", "gpu.stall"}, {"at_most", "5%"}}});
        saveTerm(theirs.evaluation, {"tariff", {{"zone", "1"}}});
        theirs.backdate("2026-01-01T00:00:00Z");
        writeSlimCopy(theirs.evaluation, theirs.folder / "slim");
        QCOMPARE(termsOf(theirs.folder / "slim"), termsOf(theirs.evaluation));

        writeRun(ours.evaluation, 1);
        ours.update(smallest + requirement("2ms") + "[cost]\nyears = 5\ncurrency = 'USD'\n");
        const std::string said = describe(mergeEvaluations(ours.evaluation, theirs.folder / "slim"));
        VERIFY_CONTAINS(said, "Added 1 run and 2 terms.");
        VERIFY_CONTAINS(said, "Kept this evaluation's [cost], where the source differs. Left out 1 term with prices");
        QCOMPARE(ours.term("cost").text("years"), "5");
        QCOMPARE(sql(ours.evaluation, "SELECT value, set_at, last_run FROM terms WHERE key IN ('at_most', 'zone')"),
                 "2ms|2026-01-01T00:00:00Z|0;5%|2026-01-01T00:00:00Z|2;1|2026-01-01T00:00:00Z|2;");
        QVERIFY(!mergeEvaluations(ours.evaluation, theirs.folder / "slim").changed());
    }
};

QTEST_APPLESS_MAIN(PlanTermsTest)
#include "plan_terms_test.moc"
