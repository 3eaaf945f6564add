#include "agents/link/spool.h"
#include "core/measure/random.h"

#include <QTest>

using namespace fg;

class SpoolTest : public QObject {
    Q_OBJECT

private slots:
    void keepsExactlyTheLatestRecordsThatFit()
    {
        constexpr std::size_t capacity = 1000;
        constexpr std::size_t overhead = 4;
        Random random(7);
        Spool spool(capacity);
        std::vector<std::string> all;
        while (all.size() < 500) {
            std::string& record = all.emplace_back(random.below(random.below(20) == 0 ? 1100 : 120), '\0');
            std::ranges::generate(record, [&] { return static_cast<char>(random.next()); });
            spool.add(record);

            std::size_t oldest = all.size();
            for (std::size_t used = 0; oldest > 0 && used + overhead + all[oldest - 1].size() <= capacity;) {
                used += overhead + all[--oldest].size();
            }
            QCOMPARE(spool.oldest().number, oldest);
            QVERIFY(!spool.find(oldest - 1) && !spool.find(all.size() + 1));
            const std::size_t from = oldest + random.below(all.size() - oldest + 1);
            Spool::Mark mark = spool.find(from).value();
            for (std::size_t number = from; number < all.size(); ++number) {
                QVERIFY(spool.read(mark) == all[number]);
            }
            QVERIFY(mark == spool.end() && !spool.read(mark));
        }
    }
};

QTEST_APPLESS_MAIN(SpoolTest)
#include "spool_test.moc"
