#pragma once

#include "app/window/replay/bookmark_agenda.h"
#include "app/window/replay/playback.h"
#include "app/window/work/comparison_feed.h"
#include "core/terms/term.h"

#include <QStackedWidget>

class QLabel;

namespace fg {

class CompareBar;
class CompareSheet;
class ReplayBar;
class SearchSheet;
class SweepSheet;

/// Who is better, and by how much? It reads the evaluation only while it is in sight.
class ComparePage : public QStackedWidget {
    Q_OBJECT

public:
    explicit ComparePage(Documents& documents);

    /// Says so if the evaluation has no such runs.
    void turnTo(const Viewpoint& viewpoint);
    [[nodiscard]] Viewpoint viewpoint() const;
    void stopPresenting() { present(false, false); }
    /// It changes nothing unless names are hidden.
    [[nodiscard]] Disguise disguise() const;
    /// Whether any figure is still being read.
    [[nodiscard]] bool busy() const { return stale_ || reader_.busy() || feed_.busy(); }

signals:
    void demoWanted();
    void evaluationWanted();
    void runPageWanted();
    void runWanted(fg::RunId run, std::uint32_t stream);
    /// The window should give the page the whole screen, or take it back.
    void presentingChanged(bool presenting);
    void pinWanted(const fg::Term& figure);
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QWidget* makeResults();
    void wireViews();
    void wireReplay();
    void forget();
    void follow();
    void pickChoice();
    void read();
    void showComparison();
    void arrange();
    void showSheet(QWidget* sheet, const CompareView& view);
    void wireCharts();
    /// The chart that sent the signal. Its object name is what a [[figure]] shows.
    void pin();
    void hideView();
    void fail(const QString& message);

    void play();
    void jumpToWorst();
    void addBookmark();
    void showAgenda();
    void present(bool presenting, bool hideNames);

    Documents* documents_;
    CompareSheet* sheet_;
    SweepSheet* sweepSheet_;
    SearchSheet* searchSheet_;
    ComparisonFeed feed_;
    Playback playback_;
    BookmarkAgenda agenda_;
    CompareBar* bar_;
    QLabel* caption_;
    ReplayBar* replay_;
    QWidget* results_;
    QWidget* nothingOpen_;
    QWidget* noRuns_;
    /// What waits for the comparison that is being read: a bookmark's time, and a press of Space.
    std::optional<Viewpoint> awaited_;
    bool playAwaited_ = false;
    bool stale_ = false;
    bool presenting_ = false;
    bool hideNames_ = false;
    Background reader_;
};

} // namespace fg
