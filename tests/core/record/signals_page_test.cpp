#include "core/record/gpu_tried.h"
#include "core/record/signals/catalogue.h"
#include "core/settings/probe_names.h"
#include "tests/support/checks.h"
#include "tests/support/generated_page.h"

#include <fstream>
#include <set>
#include <sstream>

using namespace fg;

namespace {

std::string_view unitText(const SignalKind& signal)
{
    static const std::map<Unit, std::string_view> units{{Unit::Nanoseconds, "ns"}, {Unit::BytesPerSecond, "bytes/s"},
                                                        {Unit::PerSecond, "1/s"},  {Unit::Percent, "%"},
                                                        {Unit::Number, ""},        {Unit::Size, "bytes"},
                                                        {Unit::Celsius, "°C"},     {Unit::Watts, "W"}};
    return signal.isState ? "a state" : units.at(signal.unit);
}

std::string signalTables()
{
    std::string text;
    for (const ProbeKind& probe : probeKinds()) {
        text += fmt::format("\n### {}: `{}`\n\n- Needs: {}\n- Tried: {}\n", probe.title, probe.name, probe.needs,
                            probe.tried);
        text += probe.signalKinds.empty() ? "" : "\n| signal | is | unit | source |\n| --- | --- | --- | --- |\n";
        for (const SignalKind& signal : probe.signalKinds) {
            text +=
                fmt::format("| `{}` | {} | {} | {} |\n", signal.name, signal.label, unitText(signal), signal.source);
        }
    }
    return text;
}

} // namespace

class SignalsPageTest : public QObject {
    Q_OBJECT

private slots:
    void thePageIsInStepWithTheCatalogue()
    {
        const std::string file = FEEDGAUGE_SOURCE_DIR "/docs/telemetry.md";
        const std::string page = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
        const std::string expected = test::withGenerated(page, "signals", signalTables());
        if (qEnvironmentVariableIsSet("FEEDGAUGE_UPDATE_DOCS")) {
            std::ofstream(file) << expected;
        }
        QVERIFY2(page == expected, "docs/telemetry.md is out of step. To regenerate its tables, run: "
                                   "FEEDGAUGE_UPDATE_DOCS=1 build/tests/bin/signals_page_test");
    }

    void theManualCallsUntriedWhatTheProgramDoes()
    {
        const std::string page =
            (std::ostringstream() << std::ifstream(FEEDGAUGE_SOURCE_DIR "/docs/gpudirect.md").rdbuf()).str();
        for (const std::string_view notice :
             {tried::cudaEngine, tried::cufileEngine, tried::realSteps, tried::gpuProbe}) {
            VERIFY_CONTAINS(page, std::string(notice));
        }
    }

    void everyProbeThatAPlanCanNameIsDescribedAndNoSignalTwice()
    {
        std::set<std::string_view> probes;
        std::set<std::string_view> names;
        for (const ProbeKind& probe : probeKinds()) {
            probes.insert(probe.name);
            QVERIFY(!probe.needs.empty() && !probe.tried.empty());
            for (const SignalKind& signal : probe.signalKinds) {
                QVERIFY2(names.insert(signal.name).second && !signal.source.empty(), std::string(signal.name).c_str());
            }
        }
        QVERIFY(probes == std::set<std::string_view>(probeNames.begin(), probeNames.end()));
    }
};

QTEST_APPLESS_MAIN(SignalsPageTest)
#include "signals_page_test.moc"
