#include "core/conduct/conduct.h"
#include "core/measure/text.h"
#include "tests/lab/files.h"
#include "tests/lab/loopback.h"
#include "tests/lab/process.h"
#include "tests/support/checks.h"

#include <QTemporaryDir>

#include <fmt/core.h>

using namespace fg;

namespace {

Finding found(const char* candidate, const char* host, const char* type, const char* source, const char* point)
{
    return {.candidate = candidate,
            .host = host,
            .facts = {{fact::mountType, type}, {fact::mountSource, source}, {fact::mountPoint, point}}};
}

std::string warningsOf(const std::vector<Finding>& findings)
{
    return join(warningsIn(findings), "\n");
}

} // namespace

class WarningsTest : public QObject {
    Q_OBJECT

private slots:
    void candidatesOnOneFileSystemAreNamed()
    {
        QCOMPARE(warningsOf({found("A", "gpu1", "nfs4", "a:/x", "/srv/a"), found("A", "gpu2", "tmpfs", "tmpfs", "/srv"),
                             found("B", "gpu1", "nfs4", "b:/x", "/srv/b"), found("B", "gpu2", "tmpfs", "tmpfs", "/srv"),
                             found("C", "gpu2", "nfs4", "c:/x", "/srv/c")}),
                 "gpu2: A and B lie on the same file system (tmpfs at /srv), so the runs would compare a file system "
                 "with itself. Check that each candidate's storage is mounted.");
        VERIFY_CONTAINS(
            warningsOf({found("A", "gpu1", "xfs", "/dev/sda1", "/a"), found("B", "gpu1", "xfs", "/dev/sda1", "/b"),
                        found("C", "gpu1", "xfs", "/dev/sda1", "/a")}),
            "A, B and C lie on the same file system (xfs at /a)");
    }

    void memoryIsWarnedOfAndADeadEndpointToldOfOnce()
    {
        const QTemporaryDir memory("/dev/shm/feedgauge-test-XXXXXX");
        const lab::TempDir folder;
        const lab::ReservedPort closed;
        qputenv("HOME", folder.path().c_str());
        qputenv("FEEDGAUGE_AGENT", lab::binary("feedgauge-agent").c_str());
        const Plan plan = parsePlan(
            fmt::format("[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '{}'\n[run]\nrepeats = 2\n"
                        "[[workload]]\nkind = 'block'\ncache = 'cold'\nrate = 10\ndataset_size = '1MiB'\n"
                        "warmup = '0s'\nduration = '2s'\n"
                        "[[endpoint]]\nname = 'array'\nurl = 'http://127.0.0.1:{}/'\nmetrics = ['up']\n",
                        memory.path().toStdString(), closed.port()),
            folder / "plan.toml");
        VERIFY_CONTAINS(warningsOf(checkPlan(plan, {})), "local: A lies in memory (tmpfs)");
        QString notices;
        const Conduct conduct{.onNotice = [&](const std::string& notice) { notices += test::qs(notice); }};
        QCOMPARE(runPlan(plan, folder / "e.feedgauge", conduct).completed, 2U);
        QCOMPARE(notices.count("did not get"), 1);
        VERIFY_CONTAINS(notices, "local: the run did not get the endpoint \"array\": cannot connect to it");
    }

    void mountsThatOnlyLookAlikeAreNot()
    {
        for (const char* source : {"tmpfs", "/dev/fuse"}) {
            QCOMPARE(warningsOf({found("A", "gpu1", "any", source, "/a"), found("B", "gpu1", "any", source, "/b")}),
                     "");
        }
        QCOMPARE(warningsOf({found("A", "gpu1", "xfs", "/dev/sda", "/a"), found("B", "gpu2", "xfs", "/dev/sda", "/a")}),
                 "");
        std::vector devices{found("A", "gpu1", "device", "", "/dev"), found("B", "gpu1", "device", "", "/dev")};
        devices[0].facts[fact::deviceName] = "nvme0n1";
        devices[1].facts[fact::deviceName] = "nvme1n1";
        QCOMPARE(warningsOf(devices), "");
    }
};

QTEST_APPLESS_MAIN(WarningsTest)
#include "warnings_test.moc"
