#include "core/measure/text.h"
#include "core/terms/identity.h"
#include "core/terms/image.h"
#include "core/terms/metric_name.h"
#include "core/terms/money.h"
#include "core/terms/numbers.h"
#include "core/terms/reconcile.h"
#include "core/terms/values.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <set>

using namespace fg;
using namespace fg::test;

namespace {

using Readings = std::vector<std::pair<const char*, double>>;
using Refusals = std::vector<std::pair<const char*, const char*>>;

/// The first that is not read as expected, with what came of it.
template <class Parse>
QString misread(const Readings& readings, Parse parse)
{
    for (const auto& [text, expected] : readings) {
        double value = -1;
        const std::string error = errorOf([&] { value = parse(text); });
        if (std::abs(value - expected) > expected * 1e-14) {
            return qs(text) + " is " + QString::number(value, 'g', 17) + ", " + qs(error);
        }
    }
    return {};
}

template <class Parse>
QString notRefused(const Refusals& refusals, Parse parse)
{
    for (const auto& [text, cause] : refusals) {
        if (const QString error = qs(errorOf<BadInput>([&] { parse(text); })); !error.contains(cause)) {
            return qs(text) + ": " + error;
        }
    }
    return {};
}

Term requirement(const std::string& metric, const std::string& limit)
{
    return {"requirement", {{"workload", "reads"}, {"metric", metric}, {"at_most", limit}}};
}

/// The value of a limit that passes its check.
auto limitOn(const char* metric)
{
    return [metric](const char* text) {
        checkValues(requirement(metric, text));
        return requirement(metric, text).number("at_most").value();
    };
}

std::string inGroups(std::uint64_t whole, const std::string& mark, std::size_t width)
{
    std::string text = std::to_string(whole);
    for (std::size_t at = text.size(), step = 3; at > step; at -= step, step = width) {
        text.insert(at - step, mark);
    }
    return text;
}

TermState takeIn(const TermState& state, const Terms& terms, const std::string& title = "plan",
                 const std::vector<std::string>& candidates = {"A", "B"})
{
    static int made = 0;
    return reconciled(state, {title, candidates, terms}, [] { return std::to_string(++made); });
}

const std::vector<std::string> quoteKeys{"appliance", "fabric", "support"};

/// Each key is absent, or has one of two values.
Term someQuote(const std::string& candidate)
{
    Term term{"quote", {{"candidate", candidate}}};
    for (const std::string& key : quoteKeys) {
        term.values[key] = *rc::gen::element<std::string>("", "1", "2");
    }
    return tidied(term);
}

Terms someTerms()
{
    Terms terms;
    for (const Term& term :
         {someQuote("A"), someQuote("B"), requirement("read.p99", "1ms"), requirement("read.p99", "2ms"),
          requirement("read.p99", "3ms"), requirement("gpu.stall", "5%"),
          Term{"cost",
               {{*rc::gen::element<std::string>("years", "gpus"), *rc::gen::element<std::string>("3", "5")}}}}) {
        if (*rc::gen::arbitrary<bool>()) {
            terms.push_back(term);
        }
    }
    return terms;
}

auto contentOf(const Terms& terms)
{
    std::multiset<decltype(Term::values)> content;
    for (const Term& term : terms) {
        content.insert(term.values);
    }
    return content;
}

} // namespace

class TermValuesTest : public QObject {
    Q_OBJECT

private slots:
    void moneyIsReadAsPeopleTypeIt()
    {
        for (const char* text : {"1250000",      "1,250,000",       "1.250.000,00",        "1,250,000.00",
                                 "$1.25M",       "1 250 000",       "1\u00a0250\u00a0000", "1\u202f250\u2009000 €",
                                 "1'250'000",    "CHF 1’250’000.–", "12,50,000",           "₹12.5 lakh",
                                 "EUR 1,25 Mio", "1,25 Mio. €",     "1.25 million usd",    "1250 k€",
                                 "1250kEUR",     "1.25e6",          "1.250.000,-",         "US$ 1250k",
                                 "1_250_000",    "125万円"}) {
            QCOMPARE(misread({{text, 1'250'000}}, parseMoney), "");
        }
        QCOMPARE(misread({{"2.50", 2.5},
                          {"2,50", 2.5},
                          {"0.125", 0.125},
                          {"0,125", 0.125},
                          {"$.05", 0.05},
                          {"Rs.500", 500},
                          {"1.2k", 1200},
                          {"0", 0},
                          {"160,000", 160'000},
                          {"160.000 GBP", 160'000},
                          {"1250.125", 1250.125},
                          {"1 250,125", 1250.125},
                          {"$2B", 2e9},
                          {"5 EUR", 5}},
                         parseMoney),
                 "");
    }

    void doubtfulMoneyIsRefusedWithItsCause()
    {
        QCOMPARE(notRefused({{"1,250", "Write \"1250\" for the one, or \"1.25\" for the other"},
                             {"$2.125", "Write \"$2125\" for the one, or \"$2.1250\" for the other"},
                             {"12,500k", "thousands or decimals"},
                             {"12.500 Mio", "thousands or decimals"},
                             {"1,25,0", "neither"},
                             {"1.250,000.5", "neither"},
                             {"12 34", "neither"},
                             {"-5", "negative"},
                             {"$ −5", "negative"},
                             {"(500)", "negative"},
                             {"5-", "not an amount"},
                             {"nan", "not a number"},
                             {"", "not a number"},
                             {"1e400", "too large"},
                             {"1e16", "too large"},
                             {"5-10k", "not one number"},
                             {"about 5", "not an amount"},
                             {"$5 EUR", "not an amount"},
                             {"5 TB", "not an amount"}},
                            parseMoney),
                 "");
    }

    void everyWayToGroupAnAmountGivesThatAmount()
    {
        QVERIFY(holds([] {
            const auto whole = *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(1, 1'000'000'000)) >>
                               *rc::gen::resize(100, rc::gen::inRange(0, 30));
            const auto cents = *rc::gen::inRange(10, 100);
            const auto mark = *rc::gen::element<std::string>("", ",", ".", " ", "\u00a0", "'");
            const std::string point = mark == "." || (mark != "," && *rc::gen::arbitrary<bool>()) ? "," : ".";
            const std::string text = inGroups(whole, mark, *rc::gen::element(2U, 3U)) + point + std::to_string(cents);
            RC_ASSERT(std::llround(100 * parseMoney(text)) == static_cast<std::int64_t>(100 * whole) + cents);
        }));
    }

    void aSpeltNumberIsNeverInDoubt()
    {
        QVERIFY(holds([] {
            const double value =
                *rc::gen::resize(100, rc::gen::inRange(0, 100'000)) / *rc::gen::element(1.0, 100.0, 1000.0, 1e4, 1e8);
            RC_ASSERT(parseMoney(spellNumber(value)) == value);
            RC_ASSERT(parseNumber(spellNumber(value)) == value);
        }));
    }

    void anyTextIsReadOrRefused()
    {
        QVERIFY(holds([] {
            const auto text = *rc::gen::resize(
                8, rc::gen::container<std::string>(rc::gen::elementOf(std::string("00125.,, '-e$kMB%/s\xe2"))));
            for (const auto parse : {parseMoney, parseNumber, parseWhole, parseSize, parseRate, parsePerSecond}) {
                double value = 0;
                errorOf<BadInput>([&] { value = parse(text); });
                RC_ASSERT(value >= 0 && value <= 1e20);
            }
        }));
    }

    void quantitiesKeepTheirUnits()
    {
        QCOMPARE(misread({{"600TB", 6e14}, {"1,5 PB", 1.5e15}, {"2EB", 2e18}, {"4KiB", 4096}, {"0", 0}}, parseSize),
                 "");
        QCOMPARE(notRefused({{"600", "no unit"}, {"1GB/s", "not a size"}, {"900EB", "too large"}}, parseSize), "");
        QCOMPARE(misread({{"10GB/s", 1e10}, {"400Gb/s", 5e10}, {"400 Gbps", 5e10}, {"1GiB/s", 0x1p30}}, parseRate), "");
        QCOMPARE(notRefused({{"10gb/s", "bytes or bits"}, {"10GB", "not a rate"}}, parseRate), "");
        QCOMPARE(misread({{"1,024", 1024}, {"1.1k", 1100}, {"16 384", 16384}}, parseWhole), "");
        QCOMPARE(notRefused({{"2.5", "not a whole"}, {"1.024k", "thousands or"}}, parseWhole), "");
        const auto percent = [](const char* text) { return parsePercent(text, 1); };
        QCOMPARE(misread({{"80", 80}, {"80 %", 80}, {"0.8%", 0.8}, {"99.999%", 99.999}, {"0", 0}}, percent), "");
        QCOMPARE(notRefused({{"0.8", "could mean 0.8% or 80%"}, {"1", "1% or 100%"}}, percent), "");
    }

    void aLimitIsInItsMetricsUnit()
    {
        QCOMPARE(misread({{"2ms", 2e6}, {"0,5 s", 5e8}}, limitOn("Read.P99.95")), "");
        QCOMPARE(misread({{"100k", 1e5}, {"1.5M", 1.5e6}, {"20,000/s", 2e4}, {"5 kIOPS", 5e3}}, limitOn("read.iops")),
                 "");
        QCOMPARE(misread({{"5%", 5}, {"1", 1}}, limitOn("gpu.stall")), "");
        QCOMPARE(notRefused({{"10GB/s", "not a time"}, {"2", "no unit"}}, limitOn("read.p99")), "");
        QCOMPARE(notRefused({{"2ms", "operations per second"}, {"10B/s", "operations"}}, limitOn("read.iops")), "");
        QCOMPARE(notRefused({{"0.05", "0.05% or 5%"}, {"101%", "above 100%"}}, limitOn("gpu.stall")), "");
        QCOMPARE(readBack(requirement("read.throughput", "400Gb/s"), "at_most"), "50.0 GB/s");
    }

    void aLoneMarkIsReadAsItsKeyAllows()
    {
        const auto in = [](const char* table, const char* key) {
            return
                [term = Term{table}, key](const char* text) { return parseTermValue(term, *termKey(term, key), text); };
        };
        const Refusals doubtful{{"$12.290", "thousands or decimals"}, {"120,000", "thousands or decimals"}};
        for (const auto& price : {in("cost", "gpu_hour"), in("cost", "kilowatt_hour"), in("quote", "egress_price")}) {
            QCOMPARE(notRefused(doubtful, price), "");
            QCOMPARE(misread({{"$12.2900", 12.29}, {"0.125", 0.125}, {"12290", 12'290}}, price), "");
        }
        QCOMPARE(misread({{"$12.290", 12'290}}, in("quote", "support")), "");
        QCOMPARE(notRefused({{"1,000%", "thousands or decimals"}}, in("growth", "data_growth")), "");
        QCOMPARE(misread({{"1000%", 1000}, {"12.5%", 12.5}}, in("growth", "data_growth")), "");
        QCOMPARE(misread({{"99.999%", 99.999}}, in("cost", "gpu_use")), "");
        for (const auto& [key, text] :
             Refusals{{"kilowatts", "12.500"}, {"staff", "1.250"}, {"downtime", "12.500h"}, {"usable", "12.500TB"}}) {
            QCOMPARE(notRefused({{text, "thousands or decimals"}}, in("quote", key)), "");
        }
        QCOMPARE(notRefused({{"12.500GB/s", "thousands or decimals"}}, in("claim", "throughput")), "");
        QCOMPARE(notRefused({{"5.000", "too high"}}, in("cost", "years")), "");

        const Readings iops{{"100,000", 1e5}, {"7,000", 7000}, {"1,500", 1500}, {"1.500", 1500}};
        QCOMPARE(misread(iops, in("claim", "iops")), "");
        QCOMPARE(misread(iops, limitOn("read.iops")), "");
        QCOMPARE(misread({{"1,500 IOPS", 1500}, {"1,500/s", 1500}}, limitOn("read.iops")), "");
        QCOMPARE(notRefused({{"1,500k", "thousands or decimals"}}, limitOn("read.iops")), "");
        QCOMPARE(notRefused({{"12.500/s", "thousands or decimals"}}, limitOn("step.iops")), "");
    }

    void aKeyTakesItsOwnUnitAndAdvisesWithItsOwnExample()
    {
        const auto in = [](const char* table, const char* key) {
            return
                [term = Term{table}, key](const char* text) { return parseTermValue(term, *termKey(term, key), text); };
        };
        QCOMPARE(misread({{"5 years", 5}, {"1 Year", 1}, {"3y", 3}}, in("cost", "years")), "");
        QCOMPARE(notRefused({{"5 months", "like \"5\"."}, {"many", "\"many\" is not"}}, in("cost", "years")), "");
        QCOMPARE(misread({{"$2.50/h", 2.5}, {"2,50 € per hour", 2.5}, {"3 an hour", 3}}, in("cost", "gpu_hour")), "");
        QCOMPARE(notRefused({{"$60/day", "like \"1.25\"."}, {"$12.290/h", "thousands or"}}, in("cost", "gpu_hour")),
                 "");
        QCOMPARE(misread({{"12.5 kW", 12.5}}, in("quote", "kilowatts")), "");
        QCOMPARE(notRefused({{"500 W", "like \"12.5\"."}, {"5 kWh", "plain number"}}, in("quote", "kilowatts")), "");
        QCOMPARE(misread({{"4/5", 4}, {"3.5 out of 5", 3.5}, {"5", 5}}, in("rating", "score")), "");
        QCOMPARE(notRefused({{"4/10", "like \"3\"."}, {"4/15", "not one number"}}, in("rating", "score")), "");
        QCOMPARE(misread({{"100GbE", 12.5e9}, {"400G", 5e10}, {"25GB/s", 25e9}}, in("network", "uplink")), "");
        QCOMPARE(notRefused({{"400GB", "for bits"}}, in("network", "link")), "");
        QCOMPARE(notRefused({{"400G", "for bits"}}, in("claim", "throughput")), "");

        const Term cost{"cost", {{"currency", "USD"}, {"gpu_hour", "€2.50/h"}}};
        VERIFY_CONTAINS(errorOf([&] { checkValues(cost); }), "converts nothing");
        QCOMPARE(readBack({"cost", {{"gpu_hour", "$2.5/h"}}}, "gpu_hour"), "$2.50");
    }

    void aMisspeltMetricGetsTheNearest()
    {
        QCOMPARE(notRefused({{"read.p99x", "mean \"read.p99\""},
                             {"raed.p99", "mean \"read.p99\""},
                             {"wirte.p75", "mean \"write.p75\""},
                             {"gpu.p99", "mean \"gpu.stall\""},
                             {"stall", "mean \"gpu.stall\""},
                             {"p99", "mean \"read.p99\""},
                             {"read.bandwidth", "mean \"read.throughput\""}},
                            parseMetricName),
                 "");
        QCOMPARE(parseMetricName("read p99.9").text(), "read.p99.9");
    }

    void currenciesAreNotMixed()
    {
        const auto priced = [](const char* candidate, const char* price) {
            return Term{"quote", {{"candidate", candidate}, {"appliance", price}}};
        };
        const Term canadian{"cost", {{"currency", "cad"}}};
        QCOMPARE(errorOf([&] { checkCurrency(priced("A", "$5"), {canadian, priced("B", "7")}); }), "no error");
        QCOMPARE(errorOf([&] { checkCurrency(priced("A", "$5"), {priced("A", "€7")}); }), "no error");
        VERIFY_CONTAINS(errorOf([&] { checkCurrency(priced("A", "5 €"), {canadian}); }), "is in EUR, but currency");
        VERIFY_CONTAINS(errorOf([&] { checkCurrency(priced("A", "$5"), {priced("B", "€7")}); }), "is in EUR");
        QCOMPARE(formatMoney(897'024.4, "USD"), "897,024 USD");
        QCOMPARE(formatMoney(-1234.6, "USD"), "-1,235 USD");
        QCOMPARE(formatMoney(3'818'438, "$"), "$3,818,438");
        QCOMPARE(formatMoney(-1234.6, "€"), "-€1,235");
        QCOMPARE(formatMoney(2.5, ""), "2.50");
        QCOMPARE(formatMoney(0.04251, "EUR"), "0.0425 EUR");
    }

    void picturesAndTextsHaveLimits()
    {
        // From base64(1).
        QCOMPARE(imageValueOf("<svg/>\n"), "data:image/svg+xml;base64,PHN2Zy8+Cg==");
        QCOMPARE(imageValueOf("\xff\xd8\xff\xe0\x10"), "data:image/jpeg;base64,/9j/4BA=");
        VERIFY_CONTAINS(errorOf([] { imageValueOf("GIF89a"); }), "no PNG");
        VERIFY_CONTAINS(errorOf([] { imageValueOf("<svg" + std::string(1 << 20, ' ')); }), "larger than 1MiB");
        VERIFY_CONTAINS(errorOf([] { checkValues({"report", {{"logo", "data:image/png;base64,<b>"}}}); }), "no PNG");
        VERIFY_CONTAINS(errorOf([] { checkValues({"report", {{"author", std::string(501, 'a')}}}); }), "limit is 500");
        VERIFY_CONTAINS(errorOf([] { checkValues({"report", {{"decision", "a\x1b[2J"}}}); }), "control character");
    }

    void eachKeyFollowsThePlanOnlyIfThePlanChangedIt()
    {
        QVERIFY(holds([] {
            const Term first = someQuote("A");
            const Term edited = someQuote("A");
            const Term second = someQuote("A");
            TermState state = takeIn({}, {first});
            state.terms.at(0).values = edited.values;
            const Term merged = takeIn(state, {second}).terms.at(0);
            RC_ASSERT(merged.id == state.terms[0].id);
            for (const std::string& key : quoteKeys) {
                RC_ASSERT(merged.text(key) == (first.text(key) == second.text(key) ? edited : second).text(key));
            }
        }));
    }

    void withoutEditsTheEvaluationHasJustWhatThePlanSays()
    {
        QVERIFY(holds([] {
            const Terms last = someTerms();
            RC_ASSERT(contentOf(takeIn(takeIn(takeIn({}, someTerms()), someTerms()), last).terms) == contentOf(last));
        }));
    }

    void whateverCameBeforeTheSamePlanAgainChangesNothing()
    {
        QVERIFY(holds([] {
            TermState state = takeIn(takeIn({}, someTerms()), someTerms(), "other");
            std::erase_if(state.terms, [](const Term&) { return *rc::gen::element(true, false, false); });
            const Terms terms = someTerms();
            state = takeIn(state, terms);
            RC_ASSERT(takeIn(state, terms) == state);
            std::set<std::string> identities;
            for (const Term& term : state.terms) {
                RC_ASSERT(identities.insert(identityOf(term)).second);
            }
        }));
    }

    void aPlanDropsOnlyWhatIsItsOwn()
    {
        const Term a{"quote", {{"candidate", "A"}}};
        const Term b{"quote", {{"candidate", "B"}}};
        const Term shared = requirement("read.p99", "2ms");
        TermState state = takeIn(takeIn({}, {a, b, shared, {"report", {{"author", "Ops"}}}}), {shared}, "other");
        state.terms.at(3).values["decision"] = "Buy A";
        state.terms.push_back({"tariff", {{"zone", "1"}}, "of a later version"});
        QCOMPARE(contentOf(takeIn(state, {}, "plan", {"A"}).terms),
                 contentOf({b, shared, {"report", {{"decision", "Buy A"}}}, state.terms.back()}));
    }

    void aRequirementStaysOneWhileBothSidesMoveIt()
    {
        TermState state = takeIn({}, {requirement("read.p99", "2ms")});
        state.terms[0].values["at_most"] = "1ms";
        QCOMPARE(takeIn(state, {requirement("read.p99", "2ms")}, "renamed").terms, state.terms);
        const Term moved = requirement("read.p99", "3ms");
        QCOMPARE(contentOf(takeIn(state, {moved}).terms), contentOf({moved}));
        state.terms[0].values = requirement("gpu.stall", "5%").values;
        QCOMPARE(contentOf(takeIn(state, {moved}).terms), contentOf({moved}));
    }
};

QTEST_APPLESS_MAIN(TermValuesTest)
#include "term_values_test.moc"
