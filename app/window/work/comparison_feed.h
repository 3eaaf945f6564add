#pragma once

#include "app/window/work/background.h"
#include "core/query/comparison.h"
#include "plots/time_cursor.h"

#include <QTimer>

namespace fg {

/// Keeps a comparison's figures in step with the cursor's window and playhead. What is quick to read comes first, and
/// never waits for what is slow.
class ComparisonFeed : public QObject {
    Q_OBJECT

public:
    explicit ComparisonFeed(TimeCursor& cursor);

    void open(const std::filesystem::path& evaluation, const std::string& key, const Lens& lens);
    void close();
    /// Null until one has been read.
    [[nodiscard]] const Comparison* comparison() const { return comparison_.get(); }
    /// Whose nodes to read over time; without a place, everybody's.
    void setNodesOf(std::optional<std::size_t> candidate);
    /// Whether anything is still to come.
    [[nodiscard]] bool busy() const;

signals:
    void opened();
    /// Of the selection, or without one of the whole time.
    void excerptRead(const fg::Excerpt& excerpt);
    /// The excerpt's, or in a replay those of the moment.
    void cardsRead(const std::vector<fg::Card>& cards);
    void plotsRead(const fg::Plots& plots);
    void heatsRead(const std::vector<fg::Heat>& heats);
    /// Of the tick at the playhead. Empty when the replay has ended.
    void momentHeatsRead(const std::vector<fg::Heat>& heats);
    /// The points at the cursor, which plots in outline may lack.
    void pointsRead(const fg::Plots& points);
    void failed(const QString& message);

private:
    void adopt(std::shared_ptr<const Comparison> comparison);
    void followWindow();
    void readFigures();
    void readDetail();
    void readHeats();
    void showExcerpt(Excerpt excerpt);
    void followCursor();
    void fail(const QString& message);

    TimeCursor* cursor_;
    std::shared_ptr<const Comparison> comparison_;
    std::optional<std::size_t> nodesOf_;
    std::vector<Card> cards_;
    /// What the last instant was read for: its time, and whether in a replay.
    std::optional<std::pair<double, bool>> instant_;
    /// These let a run of zoom steps end before anything is read, and the quick reads end before the slow ones.
    QTimer burst_;
    bool figuresAwaited_ = false;
    QTimer rest_;
    Background opener_;
    Background figures_;
    Background lines_;
    Background heats_;
    Background instants_;
};

} // namespace fg
