#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::lab;

class FlushTest : public QObject {
    Q_OBJECT

private slots:
    void anAgentMayOutlastTheDurationOnlyWithinBounds_data()
    {
        QTest::addColumn<QString>("lie");
        QTest::addColumn<QString>("flushes");
        QTest::addColumn<QString>("message");
        QTest::newRow("a flush") << "goes on" << "true" << "";
        QTest::newRow("no flush") << "goes on" << "false" << "an interval out of its place";
        QTest::newRow("too soon") << "stops short" << "true" << "an interval out of its place";
        QTest::newRow("a flood") << "races ahead" << "true" << "an interval before its time";
    }
    void anAgentMayOutlastTheDurationOnlyWithinBounds()
    {
        QFETCH(const QString, lie);
        QFETCH(const QString, flushes);
        QFETCH(const QString, message);
        const TempDir disk;
        Workbench workbench({.candidates = {disk.path()},
                             .workload = "kind = 'block'\nread_percent = 0\nwarmup = '0s'\nduration = '1s'\n"
                                         "fsync_at_end = " +
                                         flushes.toStdString()});
        workbench.options.environment = {{"FEEDGAUGE_AGENT", binary("lying-agent")}, {"LIE", lie.toStdString()}};
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, message.isEmpty() ? 0 : 1);
        VERIFY_CONTAINS(outcome.errors, message);
        const Json run = workbench.runs().at(0);
        QVERIFY(!message.isEmpty() || run["seconds"] == 2.5);
        QVERIFY(run["steady"].is_null() && run["depth"]["reached"].is_null());
    }
};

QTEST_APPLESS_MAIN(FlushTest)
#include "flush_test.moc"
