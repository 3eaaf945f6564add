#include "app/window/decide/claim_tester.h"

#include "app/window/parts/text.h"
#include "app/window/work/documents.h"
#include "core/analysis/decision/claim_workload.h"
#include "core/plan/editing.h"

namespace fg {

ClaimTester::ClaimTester(Documents& documents) : documents_(&documents)
{
    connect(documents_, &Documents::changed, this, [this] {
        if (waiting_ && documents_->draft()) {
            addToDraft(*std::exchange(waiting_, std::nullopt));
        }
    });
    connect(documents_, &Documents::failed, this, [this] { waiting_.reset(); });
    connect(documents_, &Documents::replaced, this, [this] { waiting_.reset(); });
}

void ClaimTester::test(const Term& claim)
{
    if (documents_->draft()) {
        addToDraft(claim);
    } else {
        waiting_ = claim;
        documents_->draftStoredPlan();
    }
}

void ClaimTester::addToDraft(const Term& claim)
{
    const std::string text = documents_->draft()->text;
    std::size_t index = 0;
    try {
        const ClaimWorkload workload = workloadFor(claimOf(claim));
        const Outline outline = outlineOf(text);
        // Its name tells its load, so a namesake is the same test.
        while (index < outline.count("workload") && outline.table({"workload", index}).text("name") != workload.name) {
            ++index;
        }
        if (index == outline.count("workload")) {
            documents_->edit(withTable(text, "workload", workload.lines));
        }
    } catch (const BadInput& error) {
        emit failed("cannot add the claim's workload to the plan: " + qtText(problemOf(error, text).cause) +
                    " Mend that on Plan, and test the claim again.");
        return;
    }
    emit added(index);
}

} // namespace fg
