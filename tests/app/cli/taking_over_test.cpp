#include "core/record/fault_facts.h"
#include "core/store/reader.h"
#include "tests/lab/bastion.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

namespace {

constexpr const char* reads = "kind = 'block', dataset_size = '1MiB', rate = 100";

/// Two nodes behind a bastion, with one candidate.
class Site {
public:
    void setPlan(const std::string& rest) const
    {
        writeFile(workbench.plan(),
                  fmt::format("[ssh]\nconfig = '{}'\n[[node]]\nhost = 'node{}x[1-2]'\n[[candidate]]\nname = 'A'\n"
                              "path = '{}'\n[run]\nrepeats = 1\nscales = ['slice']\ninterval = '250ms'\n{}\n",
                              sshd.config().string(), getpid(), disk.path().string(), rest));
    }
    /// On the first node, with a fault from 3 s to 4 s.
    void planFailure(const std::string& inject) const
    {
        setPlan(fmt::format("[[scenario]]\nname = 'cut'\nkind = 'failure'\nscale = 'node'\nwarmup = '0s'\n"
                            "duration = '1s'\nat = '3s'\nlasts = '1s'\nworkload = {{ name = 'work', {} }}\ninject = {}",
                            reads, inject));
    }

    [[nodiscard]] std::unique_ptr<Process> start() const
    {
        return std::make_unique<Process>(std::vector<std::string>{
            binary("feedgauge"), "run", workbench.plan(), "--store", workbench.evaluation(), "--allow-commands"});
    }
    [[nodiscard]] std::vector<Run> runs() const { return StoreReader(workbench.evaluation()).runs(); }
    /// Waits until a run with so many streams has stored an interval.
    [[nodiscard]] bool measures(Process& process, std::size_t streams = 1) const
    {
        return process.waitFor("[1/") && eventually([&] {
                   const StoreReader store(workbench.evaluation());
                   const std::vector<Run> all = store.runs();
                   return !all.empty() && all.back().streams.size() == streams && store.pooledEnd(all.back().id, 0) > 0;
               });
    }

    Sshd bastion{asBastion()};
    Sshd sshd{{.clientConfig = entryFor("gate", bastion) + "Host node*\nProxyJump gate\n"}};
    TempDir disk;
    Workbench workbench{{}};
};

void end(Process& process)
{
    process.signal(SIGKILL);
    process.wait();
}

} // namespace

/// Cuts and take-overs in runs that are more than one workload on nodes that go their own way.
class TakingOverTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_SSHD(); }

    void aRunOutlivesItsBastionAndThenItsWorkbench_data()
    {
        QTest::addColumn<std::string>("plan");
        QTest::addColumn<std::size_t>("streams");
        QTest::newRow("one job") << std::string(
                                        "[[workload]]\nname = 'job'\nkind = 'training'\ngpus = 1\nbatch_size = 1\n"
                                        "sample_size = '4KiB'\nstep_time = '50ms'\ndataset_size = '64KiB'\n"
                                        "collective = '4KiB'\nwarmup = '0s'\nduration = '6s'")
                                 << std::size_t{1};
        QTest::newRow("tenants") << fmt::format("[[scenario]]\nname = 'two'\nkind = 'interference'\nwarmup = '0s'\n"
                                                "duration = '6s'\nbeside_nodes = 'half'\n"
                                                "workload = {{ name = 'we', {0} }}\nbeside = {{ name = 'they', {0} }}",
                                                reads)
                                 << std::size_t{2};
    }
    void aRunOutlivesItsBastionAndThenItsWorkbench()
    {
        QFETCH(const std::string, plan);
        QFETCH(const std::size_t, streams);
        const Site site;
        site.setPlan(plan);
        const auto first = site.start();
        QVERIFY2(site.measures(*first, streams), first->errors().c_str());
        site.bastion.signalConnections(SIGKILL);
        QVERIFY2(first->waitFor("Reconnected."), first->errors().c_str());
        end(*first);
        const Run before = site.runs().back();
        QCOMPARE(before.state, RunState::Interrupted);

        const auto second = site.start();
        QVERIFY2(second->wait() == 0, second->errors().c_str());
        const StoreReader store(site.workbench.evaluation());
        const Run after = store.run(before.id).value_or(Run{});
        QCOMPARE(after.state, RunState::Complete);
        QCOMPARE(after.fingerprint, before.fingerprint);
        QCOMPARE(store.runs().size(), streams);
        for (std::uint32_t stream = 0; stream < streams; ++stream) {
            QCOMPARE(store.ticks(after.id, stream).size(), 24U);
        }
        QCOMPARE(site.workbench.command({"verify", site.workbench.evaluation()}).status, 0);
    }

    void aFaultOnAnotherHostIsTimedWhileTheWorkbenchIsGone()
    {
        const Site site;
        const fs::path notes = site.disk / "notes";
        site.planFailure(fmt::format("{{ host = 'node{0}x2', start = 'echo made >>{1}', stop = 'echo undone >>{1}' }}",
                                     getpid(), notes.string()));
        const auto first = site.start();
        QVERIFY2(site.measures(*first), first->errors().c_str());
        end(*first);
        QVERIFY(eventually([&] { return fs::exists(notes); }));

        const auto second = site.start();
        QVERIFY2(second->wait() == 0, second->errors().c_str());
        VERIFY_CONTAINS(second->errors(), "Taking over run 1");
        QCOMPARE(readFile(notes), "made\nundone\n");
        const StoredFault fault = faultOf(site.runs().at(0)).value_or(StoredFault{});
        QVERIFY(fault.began >= 3s && fault.ended >= 4s);
    }

    void aRunIsMadeAgainIfItsOperatorGotNoCue()
    {
        const Site site;
        site.planFailure("'manual'");
        const auto first = site.start();
        QVERIFY2(site.measures(*first), first->errors().c_str());
        end(*first);

        const auto second = site.start();
        QVERIFY2(second->wait() == 0, second->errors().c_str());
        VERIFY_CONTAINS(second->errors(), "the countdown for its fault was interrupted");
        QCOMPARE(site.runs().at(0).state, RunState::Interrupted);
        QCOMPARE(site.runs().at(1).state, RunState::Complete);
    }
};

QTEST_APPLESS_MAIN(TakingOverTest)
#include "taking_over_test.moc"
