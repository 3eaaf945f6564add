#include "core/conduct/watch_intake.h"
#include "core/record/watch_facts.h"
#include "tests/support/checks.h"

using namespace fg;

namespace {

/// How many times the same facts are let through.
int timesTaken(const Facts& facts)
{
    WatchIntake intake(wire::Watch{.id = 1});
    const wire::Report report = wire::Profiled{1, facts};
    int times = 0;
    while (times < 10'000 && !intake.take(report, 0s).profile.value().notCollected.contains(fact::wholeNode)) {
        ++times;
    }
    return times;
}

} // namespace

class WatchIntakeTest : public QObject {
    Q_OBJECT

private slots:
    void factsMayComeOftenOrBeLongButNotBoth()
    {
        VERIFY_BETWEEN(timesTaken({{"os", "Linux"}}), 1000, 5000);
        Facts many;
        for (int fact = 0; fact < 200; ++fact) {
            many[std::to_string(fact)] = std::string(2000, 'x');
        }
        VERIFY_BETWEEN(timesTaken(many), 10, 50);
    }
};

QTEST_APPLESS_MAIN(WatchIntakeTest)
#include "watch_intake_test.moc"
