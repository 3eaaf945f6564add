#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <csignal>

using namespace fg;
using namespace fg::lab;

namespace {

/// Each GPU asks for 16 KiB in 40 ms, which is 400 KiB/s.
std::string loader(const std::string& search, const std::string& duration = "1s")
{
    return "kind = 'training'\nbatch_size = 1\nstep_time = '40ms'\nsample_size = '16KiB'\nreaders = 1\n"
           "dataset_size = '512KiB'\nwarmup = '200ms'\nduration = '" +
           duration + "'\nsearch = " + search + "\n";
}

Json answersOf(const Workbench& workbench)
{
    const Json searches = workbench.json({"compare", workbench.evaluation()}).at("searches");
    return searches.size() == 1 ? searches[0].at("answers") : Json();
}

} // namespace

class SearchTest : public QObject {
    Q_OBJECT

private slots:
    void itFindsTheGpusThatACapImpliesThoughItIsStoppedHalfway()
    {
        REQUIRE_APPLIANCE();
        // Five GPUs are then 100% busy, and six 83%.
        const Appliance capped({.bandwidth = Bytes{2000 * kib}});
        const Workbench workbench({.candidates = {capped.mountPoint()},
                                   .workload = loader("{ busy = 90, most = 15 }"),
                                   .run = "repeats = 2\ninterval = '100ms'"});
        const Json plan = workbench.json({"plan", workbench.plan()});
        QCOMPARE(plan["runs"].size(), 6U);
        VERIFY_NEAR(plan["seconds"].get<double>(), 7.2, 0.001);

        const auto process = workbench.start();
        QVERIFY(process->waitFor("[2/"));
        process->signal(SIGINT);
        QCOMPARE(process->wait(), 130);
        QCOMPARE(answersOf(workbench).at(0)["state"], "unfinished");

        const Outcome resumed = workbench.run();
        QCOMPARE(resumed.status, 0);
        VERIFY_CONTAINS(resumed.errors, "already there");
        VERIFY_CONTAINS(resumed.output, "Simulated: Emulated GPUs per node that stay at least 90% busy: ");
        const Json answer = answersOf(workbench).at(0);
        QCOMPARE(answer["state"], "found");
        VERIFY_BETWEEN(answer["gpus"].get<int>(), 4, 6);

        const Json runs = workbench.runs();
        QCOMPARE(std::ranges::count(runs, "work (gpus = 8)", [](const Json& run) { return run["workload"]; }), 1);
        VERIFY_CONTAINS(workbench.run().errors, "0 runs completed");
        QCOMPARE(workbench.runs().size(), runs.size());
    }

    void aLargerRangeOrAnExclusionCostsOnlyTheTrialsThatAreMissing()
    {
        const TempDir folder;
        const auto upTo = [&](const std::string& most) {
            return PlanParts{.candidates = {folder.path()},
                             .workload = "cache = 'warm'\n" + loader("{ busy = 5, most = " + most + " }", "300ms")};
        };
        const Workbench workbench(upTo("3"));
        QCOMPARE(workbench.measure()["id"], 2);
        QCOMPARE(answersOf(workbench).at(0)["state"], "at_least");
        workbench.setPlan(upTo("4"));
        QCOMPARE(workbench.measure()["id"], 3);
        QCOMPARE(workbench.command({"exclude", workbench.evaluation(), "3", "--reason", "noise"}).status, 0);
        QCOMPARE(answersOf(workbench).at(0)["gpus"], 3);
        QCOMPARE(workbench.measure()["id"], 4);
        QCOMPARE(answersOf(workbench).at(0)["gpus"], 4);
    }
};

QTEST_APPLESS_MAIN(SearchTest)
#include "search_test.moc"
