#pragma once

#include "app/window/work/background.h"
#include "core/conduct/conduct.h"
#include "core/plan/schedule.h"
#include "core/query/views.h"

namespace fg {

/// A plan, with what it will take.
struct OpenPlan {
    std::filesystem::path file;
    Plan plan;
    /// The whole plan, until the evaluation has been read.
    WorkLeft left;
    SpaceNeeded space;
};

/// The plan and the evaluation that the window is about. A file that cannot be opened leaves them as they were.
class Documents : public QObject {
    Q_OBJECT

public:
    Documents();

    /// A plan if its name ends in .toml, and otherwise an evaluation.
    void open(const std::filesystem::path& file);
    /// Reads the plan again, since the user may have edited it, and calls `then` if it is sound.
    void rereadPlan(const std::function<void()>& then);
    /// Turns to a new, dated evaluation in the user's data folder, without a plan.
    void beginDemo();
    /// The evaluation for the plan's runs. It need not exist yet.
    void setEvaluation(const std::filesystem::path& file);
    /// Looks for new runs in the evaluation, and for what they leave of the plan.
    void refresh();

    [[nodiscard]] const std::optional<OpenPlan>& plan() const { return plan_; }
    [[nodiscard]] bool isDemo() const { return demo_; }
    /// Empty until something is opened.
    [[nodiscard]] const std::filesystem::path& evaluation() const { return evaluation_; }
    [[nodiscard]] const Contents& contents() const { return contents_; }
    [[nodiscard]] QString title() const;

signals:
    void planOpened(const std::filesystem::path& file);
    void evaluationOpened(const std::filesystem::path& file);
    /// Another evaluation has taken the last one's place.
    void replaced();
    /// Anything above has changed.
    void changed();
    void failed(const QString& message);

private:
    void adoptPlan(OpenPlan plan);
    void adoptEvaluation(const std::filesystem::path& file, Contents contents);
    void replace(const std::filesystem::path& evaluation, Contents contents);

    std::optional<OpenPlan> plan_;
    bool demo_ = false;
    std::filesystem::path evaluation_;
    Contents contents_;
    Background opener_;
    Background refresher_;
};

} // namespace fg
