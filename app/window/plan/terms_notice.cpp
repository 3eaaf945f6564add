#include "app/window/plan/terms_notice.h"

#include "app/window/parts/labels.h"
#include "app/window/work/documents.h"
#include "core/plan/terms.h"
#include "core/store/plan_terms.h"
#include "core/store/terms.h"
#include "core/terms/identity.h"
#include "core/terms/values.h"

#include <algorithm>

namespace fg {
namespace {

/// It may have more. A picture is passed over, as a plan only names its file.
bool keeps(const Term& kept, const Term& planned)
{
    return kept.table == planned.table && std::ranges::all_of(planned.values, [&](const auto& value) {
               const std::string& key = value.first;
               const TermKey* known = termKey(planned, key);
               return (known != nullptr && known->type == TermType::Image) || kept.text(key) == planned.text(key) ||
                      (kept.number(key) && kept.number(key) == planned.number(key));
           });
}

/// What was only added on Decide contradicts nothing in the plan, unless it is a requirement, which judges the runs.
bool termsDiffer(const OpenPlan& open, const std::filesystem::path& evaluation)
{
    const PlanTerms plan = termsOfPlan(open.plan, open.file);
    Terms kept = termsOf(evaluation);
    for (const TermChange& change : previewPlanTerms(evaluation, plan)) {
        std::erase_if(kept, [&](const Term& term) { return change.before && term.id == change.before->id; });
        if (change.after) {
            kept.push_back(*change.after);
        }
    }
    const auto isKept = [&](const Term& planned) {
        return std::ranges::any_of(kept, [&](const Term& term) { return keeps(term, planned); });
    };
    const auto isPlanned = [&](const Term* term) {
        return std::ranges::any_of(plan.terms, [&](const Term& planned) { return saysTheSame(*term, planned); });
    };
    return !std::ranges::all_of(plan.terms, isKept) || !std::ranges::all_of(termsIn(kept, "requirement"), isPlanned);
}

class TermsNotice : public Line {
public:
    explicit TermsNotice(Documents& documents)
        : Line("text", Tone::Warning,
               "⚠ The evaluation's requirements or other terms differ from this plan's, and are the ones that count. "
               "See them on Decide."),
          documents_(&documents)
    {
        hide();
        connect(documents_, &Documents::changed, this, &TermsNotice::follow);
        // Decide says why terms cannot be read.
        connect(&reader_, &Background::failed, this, &QWidget::hide);
        follow();
    }

private:
    void follow()
    {
        const std::optional<OpenPlan>& plan = documents_->plan();
        if (!plan || documents_->contents().candidates.empty()) {
            reader_.cancel();
            hide();
            return;
        }
        reader_.request([open = *plan, file = documents_->evaluation()] { return termsDiffer(open, file); },
                        [this](bool differ) { setVisible(differ); });
    }

    Documents* documents_;
    Background reader_;
};

} // namespace

QWidget* makeTermsNotice(Documents& documents)
{
    return new TermsNotice(documents);
}

} // namespace fg
