#include "app/window/transfer/plan_adder.h"

#include "app/window/parts/text.h"
#include "app/window/plan/new_evaluation.h"
#include "app/window/work/documents.h"

namespace fg {

PlanAdder::PlanAdder(QWidget& parent, Documents& documents) : QObject(&parent), parent_(&parent), documents_(&documents)
{
    connect(documents_, &Documents::changed, this, [this] {
        if (waiting_ && documents_->draft()) {
            addToDraft(*std::exchange(waiting_, std::nullopt));
        }
    });
    connect(documents_, &Documents::planOpened, this, [this] {
        if (const auto evaluation = std::exchange(joining_, {});
            !evaluation.empty() && evaluation != documents_->evaluation()) {
            documents_->setEvaluation(evaluation);
        }
    });
    connect(documents_, &Documents::replaced, this, [this] { waiting_.reset(); });
    connect(documents_, &Documents::failed, this, [this] {
        waiting_.reset();
        joining_.clear();
    });
}

void PlanAdder::add(const PlanAdditions& additions, ReceivingPlan plan)
{
    if (documents_->draft()) {
        addToDraft(additions);
    } else if (plan == ReceivingPlan::Stored) {
        waiting_ = additions;
        documents_->draftStoredPlan();
    } else {
        beginPlan(additions);
    }
}

void PlanAdder::addToDraft(const PlanAdditions& additions)
{
    const std::string text = documents_->draft()->text;
    try {
        const ExtendedPlan extended = withAdditions(text, additions);
        documents_->edit(extended.text);
        emit added(extended.firstWorkload);
    } catch (const BadInput& error) {
        emit failed("cannot add the workloads to the plan: " + qtText(problemOf(error, text).cause) +
                    " Mend that on Plan, and try again.");
    }
}

void PlanAdder::beginPlan(const PlanAdditions& additions)
{
    // A vendor's job is run to be set beside that vendor's imported result.
    const bool hasRuns = !documents_->isDemo() && !documents_->contents().candidates.empty();
    const std::filesystem::path evaluation = hasRuns ? documents_->evaluation() : std::filesystem::path();
    auto* guide = new NewEvaluation(parent_->window());
    guide->useWorkloads([additions](const std::string& text) { return withAdditions(text, additions).text; },
                        evaluation);
    connect(guide, &NewEvaluation::created, this, [this, evaluation](const std::filesystem::path& plan) {
        joining_ = evaluation;
        documents_->open(plan);
    });
    guide->open();
}

} // namespace fg
