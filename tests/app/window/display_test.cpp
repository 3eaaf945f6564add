#include "tests/lab/files.h"
#include "tests/support/checks.h"

#include <QProcess>

using namespace fg;

namespace {

/// With these variables and no others.
void launch(QProcess& program, const lab::TempDir& home, const QStringList& variables)
{
    program.setEnvironment(variables + QStringList{"HOME=" + test::qs(home.path().string())});
    program.start(test::qs(lab::binary("feedgauge").string()), {});
}

} // namespace

class DisplayTest : public QObject {
    Q_OBJECT

private slots:
    void withoutADisplayTheCommandsAreNamed_data()
    {
        QTest::addColumn<QStringList>("variables");
        QTest::addColumn<QString>("cause");
        QTest::newRow("none") << QStringList() << "there is no display";
        QTest::newRow("bad") << QStringList{"DISPLAY=nonsense"} << "nonsense";
        QTest::newRow("no such platform") << QStringList{"QT_QPA_PLATFORM=absent"} << "absent";
    }
    void withoutADisplayTheCommandsAreNamed()
    {
        QFETCH(const QStringList, variables);
        QFETCH(const QString, cause);
        const lab::TempDir home;
        QProcess program;
        launch(program, home, variables);
        QVERIFY(program.waitForFinished());
        QCOMPARE(program.exitStatus(), QProcess::NormalExit);
        QCOMPARE(program.exitCode(), 2);
        const QString said = program.readAllStandardError();
        QVERIFY2(said.startsWith("cannot open the window"), qPrintable(said));
        VERIFY_CONTAINS(said, cause);
        for (const char* command : {"feedgauge compare FILE", "feedgauge run PLAN", "feedgauge demo"}) {
            VERIFY_CONTAINS(said, command);
        }
    }

    void offscreenNeedsNoDisplay()
    {
        const lab::TempDir home;
        QProcess program;
        launch(program, home, {"QT_QPA_PLATFORM=offscreen"});
        QVERIFY(program.waitForStarted());
        QVERIFY(!program.waitForFinished(1500));
        program.terminate();
        QVERIFY(program.waitForFinished());
    }
};

QTEST_GUILESS_MAIN(DisplayTest)
#include "display_test.moc"
