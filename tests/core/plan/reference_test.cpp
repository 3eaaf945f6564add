#include "core/measure/text.h"
#include "core/plan/plan.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

using namespace fg;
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
    return fmt::format("| file | nodes | candidates | workloads | runs |\n| --- | --- | --- | --- | --- |\n"
                       "| {} MiB | {} | {} | {} | {} |\n",
                       largestPlan.count / mib, mostNodes, mostCandidates, mostWorkloads, mostRuns);
}

std::string withGenerated(std::string text, std::string_view name, const std::string& part)
{
    const std::string opening = fmt::format("<!-- generated: {} -->\n", name);
    const std::size_t start = text.find(opening);
    const std::size_t end = text.find("<!-- end -->", start);
    if (end == std::string::npos) {
        throw Error("docs/plan.md has lost the marks around its " + std::string(name));
    }
    return text.replace(start + opening.size(), end - start - opening.size(), part + "\n");
}

} // namespace

class ReferenceTest : public QObject {
    Q_OBJECT

private slots:
    void thePageIsInStepWithTheSettings()
    {
        std::string expected = withGenerated(readPage(), "run", tableOf(runSettings()));
        expected = withGenerated(expected, "workloads", kindTables());
        expected = withGenerated(expected, "limits", limitsTable());
        if (qEnvironmentVariableIsSet("FEEDGAUGE_UPDATE_DOCS")) {
            std::ofstream(page) << expected;
        }
        QVERIFY2(readPage() == expected, "docs/plan.md is out of step. To regenerate its tables, run: "
                                         "FEEDGAUGE_UPDATE_DOCS=1 build/tests/bin/reference_test");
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
};

QTEST_APPLESS_MAIN(ReferenceTest)
#include "reference_test.moc"
