#pragma once

#include "app/window/work/background.h"
#include "core/query/evidence.h"

#include <QWidget>

class QButtonGroup;
class QHBoxLayout;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace fg {

class Picker;
class RunCausesView;
class RunHeatsView;
class RunMargin;
class RunTable;
class RunTelemetryView;
class Swatch;
class TimeCursor;
struct RunCauses;
struct WatchedNode;

/// Everything about one run. Of its parts it reads only the one in sight.
class RunSheet : public QWidget {
    Q_OBJECT

public:
    RunSheet();

    /// The same run again keeps what is chosen and zoomed.
    void read(const std::filesystem::path& evaluation, RunKey run, std::vector<ListedRun> counterparts);
    void forget();

signals:
    void written();
    void thresholdsWanted();
    void sourcesWanted(fg::RunId run);
    void failed(const QString& message);

private:
    enum class Part : std::uint8_t { OverTime, Nodes, Causes, Telemetry, Environment, Settings };

    QHBoxLayout* makeHeading();
    QHBoxLayout* makeBar();
    void wire();
    void adopt(RunDetail run, const std::vector<ListedRun>& counterparts);
    void adopt(const RunCauses& causes);
    void clearParts();
    void offerMetrics();
    void offerWatched(const std::vector<WatchedNode>& nodes);
    void showPickers();
    void readPart();
    [[nodiscard]] Part part() const;

    std::filesystem::path evaluation_;
    std::optional<RunDetail> run_;
    std::vector<ListedRun> counterparts_;
    TimeCursor* cursor_;
    QWidget* body_;
    Swatch* swatch_;
    QLabel* title_;
    QLabel* origin_;
    QLabel* state_;
    QButtonGroup* tabs_;
    Picker* operation_;
    Picker* metric_;
    Picker* host_;
    Picker* watched_;
    Picker* beside_;
    Picker* rival_;
    QPushButton* everything_;
    QPushButton* sources_;
    QStackedWidget* parts_;
    RunHeatsView* heats_;
    RunTable* nodes_;
    RunCausesView* causes_;
    RunTelemetryView* telemetry_;
    RunTable* environment_;
    RunTable* settings_;
    RunMargin* margin_;
    Background reader_;
    Background diagnoser_;
};

} // namespace fg
