#include "app/window/main_window.h"
#include "tests/app/window/gestures.h"
#include "tests/support/damage.h"

using namespace fg;
using namespace fg::test;

class DamagedFileTest : public QObject {
    Q_OBJECT
    lab::TempDir home_;

private slots:
    void initTestCase()
    {
        moveIn(home_);
        writeSmallEvaluation(home_ / "small");
    }

    void theWindowNamesTheDamageOnEveryPageAndGoesOn_data()
    {
        QTest::addColumn<QString>("statement");
        QTest::addColumn<QString>("message");
        QTest::newRow("view") << "CREATE VIEW v AS SELECT 1" << "added the view";
        QTest::newRow("type") << "UPDATE stream SET duration_ns = 'long'" << "is not a whole number";
        QTest::newRow("blob") << "UPDATE series SET histograms = x'01ff'" << "a histogram cannot be unpacked";
        QTest::newRow("ticks") << "UPDATE interval SET tick = tick + 2e9" << "ticks are out of range";
    }
    void theWindowNamesTheDamageOnEveryPageAndGoesOn()
    {
        QFETCH(const QString, statement);
        QFETCH(const QString, message);
        const lab::TempDir folder;
        std::filesystem::copy_file(home_ / "small", folder / "e.feedgauge");
        std::filesystem::copy_file(home_ / "small", folder / "sound.feedgauge");
        change(folder / "e.feedgauge", statement.toStdString());
        MainWindow window;
        window.resize(1366, 768);
        window.show();
        window.open(folder / "e.feedgauge");
        VERIFY_SHOWS(window, message);
        for (const char* page : {"Compare", "Evidence", "Decide", "Cluster", "Report", "Overview"}) {
            // A file that is refused on opening leaves the start page, which has no others beside it.
            if (inSight<QAbstractButton>(window, page) != nullptr) {
                click(window, page);
                VERIFY_SHOWS(window, message);
            }
        }
        window.open(folder / "sound.feedgauge");
        VERIFY_SHOWS(window, "Array B");
    }
};

QTEST_MAIN(DamagedFileTest)
#include "damaged_file_test.moc"
