#include "core/measure/hash.h"
#include "core/measure/packing.h"
#include "core/measure/random.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <QRegularExpression>

using namespace fg;
using namespace fg::test;

class UnitsTest : public QObject {
    Q_OBJECT

private slots:
    void sizesMeanWhatTheirUnitsSay_data()
    {
        QTest::addColumn<qulonglong>("bytes");
        QTest::newRow("4096") << 4096ULL;
        QTest::newRow("4KiB") << 4096ULL;
        QTest::newRow(" 4 kib ") << 4096ULL;
        QTest::newRow("4\u00a0KiB") << 4096ULL;
        QTest::newRow("4k") << 4096ULL;
        QTest::newRow("4kB") << 4000ULL;
        QTest::newRow("1.5GB") << 1'500'000'000ULL;
        QTest::newRow("1.5g") << 1'610'612'736ULL;
        QTest::newRow(".5MiB") << 524'288ULL;
        QTest::newRow("2TiB") << 2'199'023'255'552ULL;
        QTest::newRow("1PB") << 1'000'000'000'000'000ULL;
        QTest::newRow("9007199254740993") << 9'007'199'254'740'993ULL; // No double holds it.
    }
    void sizesMeanWhatTheirUnitsSay()
    {
        QFETCH(qulonglong, bytes);
        QCOMPARE(parseBytes(QTest::currentDataTag()).count, bytes);
    }

    void timesMeanWhatTheirUnitsSay()
    {
        QCOMPARE(parseDuration("323ms"), 323ms);
        QCOMPARE(parseDuration("1.5 S"), 1500ms);
        QCOMPARE(parseDuration("5min"), 300s);
        QCOMPARE(parseDuration("0.1h"), 360s);
        QCOMPARE(parseDuration("100µs"), 100us);
        QCOMPARE(parseDuration("2 days"), 48h);
        QCOMPARE(parseDuration("0"), 0s);
    }

    void whatCouldBeMisreadIsRefused()
    {
        VERIFY_CONTAINS(errorOf([] { parseBytes("400Gb/s"); }), "is a rate or is in bits");
        VERIFY_CONTAINS(errorOf([] { parseBytes("400 Gbps"); }), "is a rate or is in bits");
        VERIFY_CONTAINS(errorOf([] { parseBytes("1,5GB"); }), "could mark decimals or thousands");
        VERIFY_CONTAINS(errorOf([] { parseBytes("4 KiBB"); }), "unknown unit");
        VERIFY_CONTAINS(errorOf([] { parseBytes("-4k"); }), "negative");
        VERIFY_CONTAINS(errorOf([] { parseBytes(""); }), "does not start with a number");
        VERIFY_CONTAINS(errorOf([] { parseBytes("8192PiB"); }), "too large"); // 2^63
        VERIFY_CONTAINS(errorOf([] { parseBytes(std::string(40, '9')); }), "too many digits");
        VERIFY_CONTAINS(errorOf([] { parseDuration("60"); }), "no unit");
        VERIFY_CONTAINS(errorOf([] { parseDuration("1h30m"); }), "unknown unit");
        VERIFY_CONTAINS(errorOf([] { parseCount("1.5"); }), "not a whole number");
        VERIFY_CONTAINS(errorOf([] { parseCount("20k"); }), "not a whole number");
        VERIFY_CONTAINS(errorOf([] { parseCount("20.000"); }), "could mark decimals or thousands");
    }

    void spellingsParseBackExactly()
    {
        QCOMPARE(spell(Bytes{4096}), "4KiB");
        QCOMPARE(spell(Bytes{4000}), "4000B");
        QCOMPARE(spell(90s), "90s");
        QCOMPARE(spell(100us), "100us");
        QVERIFY(holds([](std::uint32_t digits) {
            const std::int64_t value = std::int64_t{digits} << *rc::gen::inRange(0, 31);
            const Bytes size{static_cast<std::uint64_t>(value)};
            RC_ASSERT(parseBytes(spell(size)).count == size.count);
            RC_ASSERT(parseDuration(spell(Duration(value))).count() == value);
        }));
    }

    void figuresHaveThreeDigits()
    {
        QCOMPARE(format(Bytes{1536 * mib}), "1.50 GiB");
        QCOMPARE(format(Bytes{512}), "512 B");
        QCOMPARE(format(2074us), "2.07 ms");
        QCOMPARE(format(9996us), "10.0 ms");
        QCOMPARE(format(999'600ns), "1.00 ms");
        QCOMPARE(format(123'456.0, Unit::PerSecond), "123k/s");
        QCOMPARE(format(52'428'800.0, Unit::BytesPerSecond), "50.0 MiB/s");
        QCOMPARE(format(49.96, Unit::Percent), "50.0%");
        QCOMPARE(formatClock(7s), "0:07");
        QCOMPARE(formatClock(-59'600ms), "-1:00");
        QCOMPARE(formatClock(3723s), "1:02:03");
    }

    void divisionRoundsAsNamed()
    {
        QVERIFY(holds([](std::int32_t numerator) {
            const int denominator = *rc::gen::inRange(1, 1000);
            const double exact = static_cast<double>(numerator) / denominator;
            RC_ASSERT(floorDivide(numerator, denominator) == std::llround(std::floor(exact)));
            RC_ASSERT(numerator < 0 ||
                      std::cmp_equal(ceilDivide(numerator, denominator), std::llround(std::ceil(exact))));
        }));
    }

    void textIsCutAndJoined()
    {
        QCOMPARE(trim(" \ta b\r\n"), "a b");
        QCOMPARE(lowerCase("ÄKiB"), "Äkib");
        QCOMPARE(replaceAll("a-a", "a", "aa"), "aa-aa");
        QCOMPARE(split(",a,", ','), (std::vector<std::string_view>{"", "a", ""}));
        QCOMPARE(join(std::vector<std::string>{"", "a", "b"}, ", "), ", a, b");
        QCOMPARE(plural(1, "run") + plural(0, "run"), "1 run0 runs");
        const std::vector<std::string_view> known{"workers", "queue_depth", "rate"};
        QCOMPARE(nearest("IODEPTH", known), "queue_depth");
    }

    void foreignTextCannotDriveATerminal()
    {
        QCOMPARE(printable("a\x1b[2J\u009bb\n日本"), "a?[2J?b\n日本");
        QCOMPARE(printable("\xc0\x80|\xed\xa0\x80|\xf4\x90\x80\x80|\xe2\x82"), "\?\?|\?\?\?|\?\?\?\?|\?\?");
        QCOMPARE(printable("äöüß", 4), "äöüß");
        QCOMPARE(printable("äöüß", 3), "äö…");
        QCOMPARE(quote("a\nb"), "\"a b\"");
        QVERIFY(holds([](const std::string& bytes) {
            const std::string safe = printable(bytes, 20);
            const QString decoded = qs(safe);
            RC_ASSERT(decoded.toStdString() == safe);
            RC_ASSERT(decoded.toUcs4().size() <= 20);
            RC_ASSERT(!decoded.contains(QRegularExpression("[^\\n\\P{Cc}]")));
        }));
    }

    void qtAgreesOnWhatIsUtf8()
    {
        for (int lead = 0x80; lead <= 0xff; ++lead) {
            for (int second = 0x70; second <= 0xcf; ++second) {
                std::string text{'a', static_cast<char>(lead), static_cast<char>(second)};
                for (; text.size() <= 5; text.push_back('\x80')) {
                    QCOMPARE(isUtf8(text), qs(text).toStdString() == text);
                }
            }
        }
    }

    void numbersArePackedAsLeb128()
    {
        Packer out;
        out.number(624'485); // DWARF's usual example.
        out.signedNumber(-2);
        out.text("hi");
        QCOMPARE(out.bytes(), "\xe5\x8e\x26\x03\x02hi");
        QVERIFY(holds([](std::uint64_t number, std::int64_t signedNumber, const std::string& text) {
            RC_PRE(signedNumber != INT64_MIN);
            Packer packer;
            packer.number(number);
            packer.signedNumber(signedNumber);
            packer.text(text);
            Unpacker in(packer.bytes());
            RC_ASSERT(in.number(number) == number);
            RC_ASSERT(in.signedNumber(std::abs(signedNumber)) == signedNumber);
            RC_ASSERT(in.text(text.size()) == text);
            in.expectEnd();
        }));
    }

    void unpackingKeepsToItsLimits()
    {
        VERIFY_CONTAINS(errorOf([] { Unpacker("\x80").number(); }), "cut short");
        VERIFY_CONTAINS(errorOf([] { Unpacker("\x05").number(4); }), "out of range");
        VERIFY_CONTAINS(errorOf([] { Unpacker("\x09").signedNumber(4); }), "out of range");
        VERIFY_CONTAINS(errorOf([] { Unpacker(std::string(9, '\xff') + '\x02').number(); }), "out of range");
        VERIFY_CONTAINS(errorOf([] { Unpacker("\x03hi").text(9); }), "cut short");
        VERIFY_CONTAINS(errorOf([] { Unpacker("x").expectEnd(); }), "left over");
    }

    void scramblingIsSplitMix64AndCanBeUndone()
    {
        QCOMPARE(scramble(0x9e3779b97f4a7c15U), 0xe220a8397b1dcdafU); // Its first output from the seed 0.
        QVERIFY(holds([](std::uint64_t word) { RC_ASSERT(unscramble(scramble(word)) == word); }));
    }

    void randomNumbersAreEvenlySpread()
    {
        Random random(deriveSeed(1, 2));
        std::array<int, 10> counts{};
        for (int draw = 0; draw < 100'000; ++draw) {
            ++counts.at(random.below(10));
        }
        for (const int count : counts) {
            VERIFY_NEAR(count, 10'000, 475); // Five standard deviations.
        }
    }

    void hashesAreXxh3()
    {
        QCOMPARE(hash64(""), 0x2d06800538d394c2U);
        QCOMPARE(hashText(""), "99aa06d3014798d86001c324468d497f");
    }

    void uuidsAreOfVersionFour()
    {
        const QRegularExpression form("^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$");
        for (int draw = 0; draw < 100; ++draw) {
            QVERIFY(form.match(qs(randomUuid())).hasMatch());
        }
        QVERIFY(randomUuid() != randomUuid());
    }
};

QTEST_APPLESS_MAIN(UnitsTest)
#include "units_test.moc"
