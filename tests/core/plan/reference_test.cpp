#include "core/measure/text.h"
#include "core/plan/briefing.h"
#include "core/plan/fault_reader.h"
#include "core/plan/plan.h"
#include "core/plan/ready_scenarios.h"
#include "core/plan/telemetry_settings.h"
#include "core/plan/terms.h"
#include "core/terms/identity.h"
#include "core/terms/image.h"
#include "core/terms/values.h"
#include "tests/support/checks.h"
#include "tests/support/generated_page.h"

#include <fmt/core.h>

#include <array>
#include <fstream>
#include <sstream>

using namespace fg;
using test::withGenerated;
using namespace fg::test;

namespace {

const std::filesystem::path checkout = FEEDGAUGE_SOURCE_DIR;
const std::filesystem::path page = checkout / "docs/plan.md";

std::string readPage(const std::filesystem::path& file = page)
{
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

std::string tableOf(std::span<const Setting> settings)
{
    std::string table = "| key | default | values | meaning |\n| --- | --- | --- | --- |\n";
    for (const Setting& setting : settings) {
        table += fmt::format("| `{}` | {} | {} | {} |\n", setting.name,
                             setting.byDefault.empty() ? "not set" : setting.byDefault, setting.range(), setting.help);
    }
    return table;
}

std::string kindTables()
{
    std::vector<std::string> parts;
    for (const WorkloadKind& kind : workloadKinds()) {
        parts.push_back(fmt::format("### `kind = \"{}\"`\n{}\n\n{}", kind.name, kind.help, tableOf(kind.settings)));
    }
    return join(parts, "\n");
}

std::string limitsTable()
{
    return fmt::format("| file | nodes | candidates | workloads | runs | endpoints | metrics of an endpoint |\n"
                       "| --- | --- | --- | --- | --- | --- | --- |\n| {} MiB | {} | {} | {} | {} | {} | {} |\n",
                       largestPlan.count / mib, mostNodes, mostCandidates, mostWorkloads, mostRuns, mostEndpoints,
                       mostMetricsOfAnEndpoint);
}

std::string valuesOf(const TermTable& table, const TermKey& key)
{
    constexpr auto types = std::to_array<std::string_view>(
        {"a line", "text", "", "a candidate", "a workload", "a feature", "a metric", "a limit", "money", "a number",
         "a count", "percent", "a size", "a rate", "a time", "a picture's file"});
    static_assert(types.size() == static_cast<std::size_t>(TermType::Image) + 1);
    std::vector<std::string> parts(key.choices.begin(), key.choices.end());
    if (parts.empty()) {
        parts.emplace_back(types.at(static_cast<std::size_t>(key.type)));
    }
    for (const auto& [bound, word] : {std::pair(key.least, "from"), {key.most, "up to"}}) {
        if (bound) {
            parts.back() += fmt::format(" {} {}", word, formatTermValue({std::string(table.name)}, key, *bound));
        }
    }
    return join(parts, ", ") + (key.example.empty() ? "" : fmt::format(", like `{}`", key.example));
}

std::string termTablesText()
{
    std::vector<std::string> parts;
    for (const TermTable* table : termTables()) {
        const std::vector<std::string> identity(table->identity.begin(), table->identity.end());
        std::string text = fmt::format(
            "### `{}`\n{}{}\n\n| key | default | values | meaning |\n| --- | --- | --- | --- |\n", headerOf(*table),
            table->help, identity.empty() ? "" : " No two may agree in `" + join(identity, "`, `") + "`.");
        for (const TermKey& key : table->keys) {
            const std::string_view byDefault = key.byDefault.empty() ? "not set" : key.byDefault;
            text += fmt::format("| `{}` | {} | {} | {} |\n", key.name, key.required ? "required" : byDefault,
                                valuesOf(*table, key), key.help.empty() ? key.label : key.help);
        }
        parts.push_back(text);
    }
    return join(parts, "\n");
}

std::string termLimitsTable()
{
    return fmt::format("| terms of one table | a line | text | a picture |\n| --- | --- | --- | --- |\n"
                       "| {} | {} characters | {} characters | {} MiB |\n",
                       mostTermsPerTable, longestTermLine, longestTermProse, largestImage / mib);
}

} // namespace

class ReferenceTest : public QObject {
    Q_OBJECT

private slots:
    void thePageIsInStepWithTheSettings()
    {
        std::string expected = withGenerated(readPage(), "run", tableOf(runSettings()));
        expected = withGenerated(expected, "fault", tableOf(faultSettings()));
        expected = withGenerated(expected, "telemetry", tableOf(telemetrySettings()));
        expected = withGenerated(expected, "workloads", kindTables());
        expected = withGenerated(expected, "limits", limitsTable());
        if (qEnvironmentVariableIsSet("FEEDGAUGE_UPDATE_DOCS")) {
            std::ofstream(page) << expected;
        }
        QVERIFY2(readPage() == expected, "docs/plan.md is out of step. To regenerate its tables, run: "
                                         "FEEDGAUGE_UPDATE_DOCS=1 build/tests/bin/reference_test");
    }

    void theTermsPageIsInStepWithTheTables()
    {
        const std::filesystem::path file = checkout / "docs/terms.md";
        std::string expected = withGenerated(readPage(file), "tables", termTablesText());
        expected = withGenerated(expected, "limits", termLimitsTable());
        if (qEnvironmentVariableIsSet("FEEDGAUGE_UPDATE_DOCS")) {
            std::ofstream(file) << expected;
        }
        QVERIFY2(readPage(file) == expected, "docs/terms.md is out of step. To regenerate its tables, run: "
                                             "FEEDGAUGE_UPDATE_DOCS=1 build/tests/bin/reference_test");
    }

    void theTermsPagesExampleFitsThePlanPagesExample()
    {
        const auto exampleIn = [](const std::filesystem::path& file) {
            return qs(readPage(file)).section("```toml\n", 1, 1).section("```", 0, 0).toStdString();
        };
        const Plan plan = parsePlan(exampleIn(page) + exampleIn(checkout / "docs/terms.md"), page);
        QCOMPARE(termsOfPlan(plan, page).terms.size(), 3U);
    }

    void thePresetsPageStartsWithAPlan()
    {
        const std::filesystem::path file = checkout / "docs/presets.md";
        const QString example = qs(readPage(file)).section("```toml\n", 1, 1).section("```", 0, 0);
        QVERIFY(parsePlan(example.toStdString(), file).workloads.size() > 1);
    }

    void thePagesExampleIsAPlan()
    {
        const QString example = qs(readPage()).section("```toml\n", 1, 1).section("```", 0, 0);
        QCOMPARE(parsePlan(example.toStdString(), page).nodes.size(), 16U);
    }

    void theFirstPlanComparesTwoCandidatesOnBothKinds()
    {
        const Plan plan = loadPlan(checkout / "resources/plans/first.toml");
        QCOMPARE(plan.candidates.size(), 2U);
        QCOMPARE(plan.workloads.at(0).settings.kind().name, "block");
        QCOMPARE(plan.workloads.at(1).settings.kind().name, "training");
        for (const Node& node : plan.nodes) {
            QVERIFY(node.host.ends_with(".example")); // Reserved, so running it unedited reaches nobody.
        }
    }

    void theClusterPlanHasEveryReadyMadeScenario()
    {
        const Plan plan = loadPlan(checkout / "resources/plans/cluster.toml");
        QCOMPARE(scenariosOf(plan).size(), readyScenarios().size());
        for (const Node& node : plan.nodes) {
            QVERIFY(node.host.ends_with(".example") &&
                    (node.reach.via.empty() || node.reach.via.ends_with(".example")));
        }
    }
};

QTEST_APPLESS_MAIN(ReferenceTest)
#include "reference_test.moc"
