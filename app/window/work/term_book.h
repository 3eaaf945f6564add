#pragma once

#include "app/window/work/background.h"
#include "app/window/work/term_filing.h"
#include "core/query/offers.h"

#include <QThreadPool>

namespace fg {

class Documents;

/// Why a term is not saved. `key` is empty when no single one is at fault.
struct TermProblem {
    std::string key;
    /// To stand beside the key's field.
    std::string message;
    /// The same with the key's label before it, to stand anywhere.
    std::string labelled;

    bool operator==(const TermProblem&) const = default;
};

/// The open evaluation's terms, and whatever has been typed over them. Forms hold no text of their own, so none is
/// lost with a form. Only a term that is right is saved, in order and away from the window's thread, and the documents
/// are then refreshed.
class TermBook : public QObject {
    Q_OBJECT

public:
    explicit TermBook(Documents& documents);
    /// Waits until all that is right has been saved.
    ~TermBook() override;

    /// As the evaluation has them.
    [[nodiscard]] const Terms& terms() const { return shelf_.terms; }
    /// With what has been typed over it.
    [[nodiscard]] Term typed(const TermPlace& place) const;
    /// A table's terms as a list: the stored ones, and then those that are being added.
    [[nodiscard]] std::vector<TermPlace> listOf(std::string_view table) const;
    /// As found when it was last committed.
    [[nodiscard]] std::optional<TermProblem> problemOf(const TermPlace& place) const;
    /// Those that have a problem.
    [[nodiscard]] std::vector<TermPlace> unsaved() const;
    /// Whether the evaluation has all that was typed.
    [[nodiscard]] bool isSettled() const;
    /// Whether a read or a save is under way.
    [[nodiscard]] bool busy() const { return jobs_ > 0; }
    /// Why nothing can be saved, with the next step. Empty when it can.
    [[nodiscard]] const std::string& obstacle() const { return shelf_.obstacle; }
    /// How many of the open plan's terms the evaluation has not taken in.
    [[nodiscard]] std::size_t planChanges() const { return shelf_.planChanges; }
    /// The ids of the requirements that would lose their "set before the runs" if they were changed.
    [[nodiscard]] const std::vector<std::string>& setInAdvance() const { return shelf_.setInAdvance; }

    [[nodiscard]] std::vector<std::string> candidates() const;
    /// What a term may refer to. That includes what it refers to already.
    [[nodiscard]] TermNames namesFor(const TermPlace& place) const;
    /// Empty for a workload of which nothing is known.
    [[nodiscard]] std::vector<std::string> metricsOf(const std::string& workload) const;
    /// The two above know the runs' workloads only after this, since that takes a read which most pages can spare.
    void wantOffers();

    /// A new one for a list, which nothing keeps until it is right and committed.
    TermPlace add(const std::string& table, const TermValues& values = {});
    /// Keeps the text, right or wrong, and does not save it. An empty one takes the key away.
    void type(const TermPlace& place, const std::string& key, const std::string& text);
    /// Saves what was typed if the term is right, and otherwise notes its problem.
    void commit(const TermPlace& place);
    void commitAll();
    /// Types and commits.
    void set(const TermPlace& place, const TermValues& changes);
    /// Forgets what was typed.
    void revert(const TermPlace& place);
    void remove(const TermPlace& place);
    void takeInPlan();

signals:
    /// terms(), obstacle() or planChanges() has changed.
    void changed();
    /// The same, or what is typed, a problem, or what may be referred to. For forms.
    void edited();
    /// Another evaluation is open, and all that was typed is gone.
    void left();
    /// Nothing is under way any more.
    void idle();
    void failed(const QString& message);

private:
    struct Edit {
        TermPlace place;
        TermValues changes;
        /// Whether the changes have yet to be sent as they are now.
        bool dirty = false;
        std::optional<TermProblem> problem;
    };
    struct Outcome {
        std::optional<TermShelf> shelf;
        std::optional<TermProblem> problem;
        /// The problem is the file's, and not the term's.
        bool isFailure = false;
    };
    using Write = std::function<void(const std::filesystem::path&, const OpenPlan*)>;

    void follow();
    void leave();
    void readOffers();
    /// Writes, if there is anything to, and then reads. `then` is called unless another evaluation is open by then.
    void queue(Write write, std::function<void(const Outcome&)> then = {});
    void finish(const std::filesystem::path& file, const Outcome& outcome,
                const std::function<void(const Outcome&)>& then);
    void noteFiled(const TermPlace& place, const TermValues& sent, const Outcome& outcome);
    [[nodiscard]] std::optional<TermProblem> judge(const TermPlace& place) const;
    [[nodiscard]] const Edit* editAt(const TermPlace& place) const;
    Edit* editAt(const TermPlace& place);

    Documents* documents_;
    // The documents have moved on by the time they say so, and what was typed belongs to these.
    std::filesystem::path file_;
    std::shared_ptr<const OpenPlan> plan_;
    std::vector<std::string> candidates_;

    TermShelf shelf_;
    std::vector<Edit> edits_;
    std::vector<WorkloadOffer> offers_;
    bool offersWanted_ = false;
    Background offerReader_;
    int jobs_ = 0;
    int writes_ = 0;
    QThreadPool clerk_;
};

/// "Quote “Array A”", for a message.
QString termName(const Term& term);

} // namespace fg
