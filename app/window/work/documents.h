#pragma once

#include "app/window/work/background.h"
#include "app/window/work/plan_reading.h"
#include "core/query/views.h"

#include <QTimer>

namespace fg {

/// The plan and the evaluation that the window is about. A file that cannot be opened leaves them as they were.
class Documents : public QObject {
    Q_OBJECT

public:
    Documents();

    using Then = std::function<void()>;

    /// A plan if its name ends in .toml, and otherwise an evaluation. A plan with a problem opens too.
    void open(const std::filesystem::path& file);
    /// Saves any edits, or else reads the file again, since the user may have changed it. Calls `then` if the plan
    /// is sound.
    void rereadPlan(const Then& then);
    /// Turns to a new, dated evaluation in the user's data folder, without a plan.
    void beginDemo();
    /// The evaluation for the plan's runs. It need not exist yet.
    void setEvaluation(const std::filesystem::path& file);
    /// Looks for new runs in the evaluation, and for what they leave of the plan.
    void refresh();

    /// Makes the plan that the evaluation holds the draft, with its runs going to the same evaluation.
    void draftStoredPlan();
    /// The draft's new text. It is judged once the typing pauses.
    void edit(std::string text);
    /// Judges it at once, and calls `then` if it is sound.
    void judgeDraft(const Then& then = {});
    /// Refuses to overwrite what something else has written since the draft was read.
    void save(const Then& then = {});
    /// Overwrites whatever is there.
    void saveAs(const std::filesystem::path& file, const Then& then = {});
    /// Takes the file's text in place of the draft's.
    void reload();
    /// The same, but only if that loses no edits, and without complaint.
    void followFile();
    /// The user has seen the plan's commands, and need not be asked again while they stay the same.
    void allowCommands(std::vector<std::string> commands) { allowed_ = std::move(commands); }

    [[nodiscard]] const std::optional<Draft>& draft() const { return draft_; }
    [[nodiscard]] bool hasUnsavedEdits() const { return draft_ && draft_->isModified(); }
    /// Of the draft, when it was last judged.
    [[nodiscard]] const std::optional<PlanProblem>& problem() const { return problem_; }
    [[nodiscard]] const std::vector<std::string>& allowedCommands() const { return allowed_; }
    /// What the draft made when it last had no problem.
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
    /// Another draft, or none, has taken the last one's place.
    void draftReplaced();
    /// The draft's text, file or problem has changed.
    void draftChanged();
    /// The plan, the evaluation or its contents have changed.
    void changed();
    void failed(const QString& message);

private:
    void adoptPlan(PlanReading reading, const std::filesystem::path& evaluation);
    void setDraft(PlanReading reading);
    void dropDraft();
    void takeVerdict(PlanReading reading, const Then& then);
    void write(const std::filesystem::path& file, const std::optional<std::string>& expected, const Then& then);
    void noteSaved(const Draft& saved);
    void adoptEvaluation(const std::filesystem::path& file, Contents contents);
    void replace(const std::filesystem::path& evaluation, Contents contents);

    std::optional<Draft> draft_;
    /// Counts the drafts, so that the end of a save is not taken for a later draft's.
    std::uint64_t draftNumber_ = 0;
    std::optional<PlanProblem> problem_;
    std::vector<std::string> allowed_;
    std::optional<OpenPlan> plan_;
    bool demo_ = false;
    std::filesystem::path evaluation_;
    Contents contents_;
    Background opener_;
    Background refresher_;
    Background judge_;
    Background follower_;
    Background saver_;
    /// What was asked for while a save was under way.
    Then afterSaving_;
    QTimer pause_;
};

} // namespace fg
