#include "core/measure/units.h"
#include "core/report/telltale.h"
#include "tests/app/report/poppler.h"
#include "tests/lab/generated.h"
#include "tests/lab/workbench.h"

#include <QRegularExpression>
#include <QTest>

#include <algorithm>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

constexpr const char* terms = "[[response]]\ncandidate = 'Zebrafish'\ntext = 'Zebrafish disagrees.'\n"
                              "[report]\ndecision = 'Buy Quokka rather than Zebrafish.'\n";

lab::Outcome feedgauge(std::vector<std::string> arguments, const lab::ProcessOptions& options = {})
{
    arguments.insert(arguments.begin(), lab::binary("feedgauge"));
    return lab::run(arguments, options);
}

/// All that can be read in it: text, metadata and parts.
QString contentOf(const fs::path& file)
{
    if (file.extension() == ".pdf") {
        return textOf(file) + outputOf({"pdfinfo", file}) + outputOf({"pdfinfo", "-meta", file});
    }
    if (file.extension() == ".xlsx") {
        return outputOf({"unzip", "-c", file});
    }
    return QString::fromStdString(lab::readFile(file)).replace(QChar::Nbsp, ' ');
}

bool holdsNumber(const QString& sheets, double wanted)
{
    for (const QRegularExpressionMatch& match : QRegularExpression("<v>([^<]+)</v>").globalMatch(sheets)) {
        if (std::abs((match.captured(1).toDouble() / wanted) - 1) < 1e-9) {
            return true;
        }
    }
    return false;
}

} // namespace

class ReportCommandTest : public QObject {
    Q_OBJECT

    lab::TempDir folder_;
    fs::path evaluation_ = folder_ / "e.feedgauge";
    std::vector<fs::path> files_{folder_ / "r.pdf", folder_ / "r.html", folder_ / "r.xlsx"};

    [[nodiscard]] lab::Outcome reportInAllFormats(std::vector<std::string> arguments,
                                                  const lab::ProcessOptions& options = {}) const
    {
        arguments.insert(arguments.begin(), {"report", evaluation_, "-o", files_[0], "-o", files_[1], "-o", files_[2]});
        return feedgauge(arguments, options);
    }

private slots:
    void initTestCase()
    {
        lab::generateEvaluation(
            evaluation_, {.nodes = 2, .ticks = 12, .repeats = 3, .names = {"Quokka", "Zebrafish", "=1+1"}, .gpus = 0});
        lab::writeFile(folder_ / "terms.toml", terms);
        const lab::Outcome updated = feedgauge({"update", folder_ / "terms.toml", "--store", evaluation_});
        QVERIFY2(updated.status == 0, updated.errors.c_str());
    }

    void everyFormatGivesTheFiguresOfCompareWithoutADisplay()
    {
        const std::string before = lab::readFile(evaluation_);
        const lab::Outcome outcome = reportInAllFormats(
            {"--paper", "Letter"},
            {.environment = {{"DISPLAY", ":987"}, {"QT_QPA_PLATFORM", "xcb"}, {"XDG_RUNTIME_DIR", ""}}});
        QCOMPARE(outcome.errors, "");
        QCOMPARE(outcome.status, 0);
        QVERIFY(lab::readFile(evaluation_) == before);
        QVERIFY(outputOf({"pdfinfo", files_[0]}).contains("(letter)"));
        QCOMPARE(feedgauge({"verify", evaluation_, files_[0]}).status, 0);

        const QStringList contents{contentOf(files_[0]), contentOf(files_[1]), contentOf(files_[2])};
        const lab::Json compared = lab::Json::parse(feedgauge({"compare", evaluation_, "--json"}).output);
        int checked = 0;
        for (const lab::Json& row : compared.at("comparisons")) {
            if (row.at("metric") != "read.p99") {
                continue;
            }
            for (const double value : {row.at("value").get<double>(), row.at("baseline_value").get<double>()}) {
                const QString text = QString::fromStdString(format(value, Unit::Nanoseconds));
                QVERIFY2(contents[0].contains(text) && contents[1].contains(text), qPrintable(text));
                QVERIFY2(holdsNumber(contents[2], value / 1e6), qPrintable(text));
                ++checked;
            }
        }
        QCOMPARE(checked, 4);
        for (const QString& content : contents) {
            QVERIFY(content.contains("Zebrafish") && content.contains("=1+1") && content.contains("gpu01"));
        }
    }

    void aVendorsCopyNamesNoRivalOrHostInAnyFormat()
    {
        const lab::Outcome outcome = reportInAllFormats({"--vendor", "Quokka", "--hide-hosts"});
        QVERIFY(outcome.output.find("Read this copy before you send it") != std::string::npos);
        QCOMPARE(outcome.errors, "");
        for (const fs::path& file : files_) {
            const QString content = contentOf(file);
            QVERIFY(content.contains("Quokka"));
            for (const QString secret : {"zebrafish", "=1+1", "gpu01", folder_.path().filename().c_str()}) {
                QVERIFY2(!content.contains(secret, Qt::CaseInsensitive), qPrintable(secret + " in " + file.c_str()));
            }
        }
    }

    void aFileNameThatGivesARivalAwayIsWarnedOf()
    {
        const lab::Outcome outcome =
            feedgauge({"report", evaluation_, "--vendor", "Quokka", "-o", folder_ / "QuokkaVsZebraFish.xlsx"});
        QCOMPARE(outcome.status, 0);
        QVERIFY2(outcome.errors.find("gives away \"Zebrafish\"") != std::string::npos, outcome.errors.c_str());

        const std::vector<std::string> names{"Array A", "Array B"};
        QVERIFY(rivalNamedIn("a-vs-array_b.pdf", names, "Array A") == "Array B");
        QVERIFY(rivalNamedIn("gegen-MÜLLER.pdf", std::vector<std::string>{"Müller"}, "Array A") == "Müller");
        QVERIFY(!rivalNamedIn("array-a-array-benchmark.pdf", names, "Array A"));
    }

    void badArgumentsWriteNothing()
    {
        const lab::TempDir out;
        for (const auto& [option, value] : std::vector<std::pair<std::string, std::string>>{{"--paper", "a5"},
                                                                                            {"--vendor", "Nobody"},
                                                                                            {"--without", "nonsense"},
                                                                                            {"-o", out / "r.doc"},
                                                                                            {"-o", evaluation_}}) {
            const lab::Outcome outcome = feedgauge({"report", evaluation_, "-o", out / "r.pdf", option, value});
            QCOMPARE(outcome.status, 2);
            QVERIFY2(outcome.errors.find(value) != std::string::npos, outcome.errors.c_str());
            QVERIFY(fs::is_empty(out.path()));
        }
    }

    void ctrlCLeavesNothingBehind()
    {
        const lab::TempDir out;
        lab::Process process({lab::binary("feedgauge"), "report", evaluation_, "-o", out / "r.pdf"});
        // Its second thread is the one that waits for signals, so the work has only just begun.
        const fs::path threads = "/proc/" + std::to_string(process.pid()) + "/task";
        QVERIFY(lab::eventually([&] { return std::distance(fs::directory_iterator(threads), {}) > 1; }));
        process.signal(SIGINT);
        QVERIFY(process.wait() == 130);
        QVERIFY(fs::is_empty(out.path()));
    }
};

QTEST_GUILESS_MAIN(ReportCommandTest)
#include "report_command_test.moc"
