#include "core/remote/agent_name.h"
#include "core/remote/connector.h"
#include "tests/core/remote/fixtures.h"
#include "tests/lab/slurm.h"
#include "tests/lab/workbench.h"

using namespace fg;
using namespace fg::lab;
using namespace fg::test;

namespace {

FleetOptions inJob(const std::string& job, FleetOptions options = {}, const std::string& via = "")
{
    options.agentProgram = binary("feedgauge-agent");
    options.session = randomUuid();
    for (const char* node : {"n1", "n2", "n3"}) {
        options.reach[node] = {.by = Reach::By::Slurm, .job = job, .via = via};
    }
    return options;
}

} // namespace

class SlurmTest : public QObject {
    Q_OBJECT
    NoRealKeys noRealKeys_;
    std::optional<Slurm> slurm_;
    std::string job_;

    [[nodiscard]] std::string steps() const { return slurm_->call({"squeue", "--steps", "--noheader", "-o", "%j %N"}); }
    [[nodiscard]] std::string pathWithSlurm() const
    {
        return slurm_->programs().string() + ":" + qgetenv("PATH").toStdString();
    }

private slots:
    void initTestCase()
    {
        REQUIRE_SSHD();
        REQUIRE_LAB(Slurm::obstacle());
        slurm_.emplace();
        job_ = slurm_->allocate("n[1-2]");
    }

    void cleanup()
    {
        QVERIFY2(eventually([&] { return steps().empty(); }), steps().c_str());
    }

    void agentsGetAllOfTheAllocationWhateverTheShellHasSet()
    {
        const Variable path("PATH", pathWithSlurm());
        const Variable job("SLURM_JOB_ID", job_);
        const Variable cpus("SRUN_CPUS_PER_TASK", "1");
        const Variable memory("SLURM_MEM_PER_CPU", "10");
        const Variable labels("SLURM_LABELIO", "1");
        QCOMPARE(slurm_->call({"srun", "--overlap", "-N1", "-n1", "nproc"}), "0: 1");

        Fleet fleet({"n1", "n2"}, inJob(""), {});
        const long all = ::sysconf(_SC_NPROCESSORS_ONLN);
        for (const std::size_t node : {0, 1}) {
            QVERIFY(answersPing(fleet, node));
            QCOMPARE(fleet.facts(node).at(fact::cpus), std::to_string(all));
        }
        QCOMPARE(occurrences(slurm_->call({"scontrol", "show", "step"}), fmt::format("TRES=cpu={},mem=800M", all)), 2);
    }

    void aPlanRunsAsOneJobInsideTheAllocation()
    {
        const Variable path("PATH", pathWithSlurm());
        const Variable job("SLURM_JOB_ID", job_);
        const TempDir disk;
        const Workbench workbench({.hosts = "n[1-2]",
                                   .candidates = {disk.path()},
                                   .workload = "kind = 'training'\ngpus = 1\nbatch_size = 1\nstep_time = '20ms'\n"
                                               "sample_size = '64KiB'\ndataset_size = '2MiB'\ncache = 'warm'\n"
                                               "warmup = '1s'\nduration = '1s'"});
        writeFile(workbench.plan(), readFile(workbench.plan()) + "\n[reach]\nby = 'slurm'\n");
        const Json run = workbench.measure();
        QCOMPARE(run.at("state").get<std::string>(), "complete");
        QCOMPARE(run.at("settings").at("meet").get<std::string>(), "job");
        QCOMPARE(run.at("nodes").at(1).at("host").get<std::string>(), "n2");
        QVERIFY(run.at("nodes").at(1).at("ops").at("read").at("count").get<int>() > 0);
    }

    void aLoginNodeRunsSrunForALaptop()
    {
        const Sshd login({.loginScript = "PATH=" + pathWithSlurm()});
        QCOMPARE(connectTo({"n1", "n2"}, inJob(job_, optionsFor(login), "node-login")), "connected");
    }

    void theStepLastsAsLongAsItsAgent_data()
    {
        QTest::addColumn<QString>("via");
        QTest::newRow("here") << "";
        QTest::newRow("via") << "node-login";
    }

    // Slurm kills all that a step has started once its task ends.
    void theStepLastsAsLongAsItsAgent()
    {
        QFETCH(QString, via);
        const Sshd login({.loginScript = "PATH=" + pathWithSlurm()});
        const Variable path("PATH", pathWithSlurm());
        const FleetOptions options = inJob(job_, optionsFor(login), via.toStdString());
        const std::string session = remote::agentName(options.session, "n1");
        std::optional<remote::Connector> connector(std::in_place, options, std::stop_token());
        std::optional<remote::Link> link = connector->connect("n1");
        link->awaitGreeting({60s, {}});
        QCOMPARE(processesNaming(session).size(), 2);

        link.reset();
        connector.reset();
        const auto agents = [&] {
            std::vector<pid_t> found = processesNaming(session);
            std::erase_if(found, [](pid_t pid) { return readFile(fmt::format("/proc/{}/comm", pid))[0] != 'f'; });
            return found;
        };
        QVERIFY(eventually([&] { return agents().size() == 1; }));
        const pid_t agent = agents()[0];
        QVERIFY(!eventually([&] { return steps() != "feedgauge n1"; }, 2s));

        Fleet again({"n1"}, options, {});
        QVERIFY(answersPing(again, 0));
        QCOMPARE(agents().size(), 2);
        QCOMPARE(std::ranges::count(agents(), agent), 1);
    }

    void aNodeOutsideTheJobIsNamed()
    {
        const Variable path("PATH", pathWithSlurm());
        const std::string message = connectTo({"n1", "n3"}, inJob(job_));
        VERIFY_CONTAINS(message, "n3: srun found no node n3 in job " + job_);
        QCOMPARE(occurrences(message, "n1:"), 0);
    }

    void aJobThatDoesNotRunIsNamed()
    {
        const Variable path("PATH", pathWithSlurm());
        VERIFY_CONTAINS(connectTo({"n1"}, inJob("999")), "srun found no job 999");
        const std::string job = slurm_->call({"sbatch", "--parsable", "--hold", "-o", "/dev/null", "--wrap", "true"});
        VERIFY_CONTAINS(connectTo({"n1"}, inJob(job)), fmt::format("job {} still waiting", job));
        slurm_->call({"scancel", job});
        VERIFY_CONTAINS(connectTo({"n1"}, inJob(job)), fmt::format("job {} has ended", job));
    }

    void aJobThatEndsTakesItsNodesAlong()
    {
        const Variable path("PATH", pathWithSlurm());
        const std::string job = slurm_->allocate("n3");
        Fleet fleet({"n3"}, inJob(job), {});
        slurm_->call({"scancel", job});
        VERIFY_CONTAINS(nextLoss(fleet), "n3: ");
    }
};

QTEST_GUILESS_MAIN(SlurmTest)
#include "slurm_test.moc"
