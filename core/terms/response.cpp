#include "core/terms/tables.h"

namespace fg {
namespace {

std::string title(const Term& term)
{
    const std::string candidate = term.text("candidate");
    return candidate.empty() ? "Response" : "Response for " + candidate;
}

} // namespace

const TermTable& responseTable()
{
    static const TermTable table{.name = "response",
                                 .label = "Vendor's response",
                                 .help = "What a vendor answered on seeing its results. The report prints it as given.",
                                 .identity = {"candidate"},
                                 .keys = {{.name = "candidate",
                                           .label = "Candidate",
                                           .type = TermType::Candidate,
                                           .help = "Whose vendor answered.",
                                           .required = true},
                                          {.name = "text",
                                           .label = "Response",
                                           .type = TermType::Prose,
                                           .help = "The vendor's own words.",
                                           .required = true},
                                          {.name = "source",
                                           .label = "Source",
                                           .help = "Who gave it, and when.",
                                           .example = "the account team, by mail on 3 March"}},
                                 .title = title};
    return table;
}

} // namespace fg
