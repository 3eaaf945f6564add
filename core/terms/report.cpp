#include "core/terms/sections.h"
#include "core/terms/tables.h"

namespace fg {
namespace {

void check(const Term& term)
{
    try {
        sectionsToLeaveOut(term.text("without"));
    } catch (const BadInput& error) {
        throw BadTerm("without", error.what());
    }
}

std::vector<TermKey> keys()
{
    return {
        {.name = "decision",
         .label = "Decision",
         .type = TermType::Prose,
         .help =
             "What you decided and why, in your own words. It opens the report, and is left out of a vendor's copy.",
         .example = "Buy ..., because ..., provided that ..."},
        {.name = "title", .label = "Title", .help = "In place of the evaluation's title."},
        {.name = "author", .label = "Author", .help = "Who wrote the report: a person, a team or a company."},
        {.name = "baseline",
         .label = "Baseline",
         .type = TermType::Candidate,
         .help = "The candidate that the others are compared with. Without it, the first."},
        {.name = "signatures",
         .label = "Signed by",
         .help = "The roles that sign the report, with commas between them.",
         .byDefault = "Prepared by, Reviewed by, Approved by"},
        {.name = "logo", .label = "Logo", .type = TermType::Image, .help = "Your logo.", .example = "logo.png"},
        {.name = "paper",
         .label = "Paper",
         .type = TermType::Choice,
         .help = "The size of the PDF's pages.",
         .byDefault = "A4",
         .choices = {"A4", "Letter"}},
        {.name = "without",
         .label = "Sections left out",
         .help = "Names of sections, with commas between them. The report says that they were left out.",
         .example = "growth, network"},
    };
}

} // namespace

const TermTable& reportTable()
{
    static const TermTable table{.name = "report",
                                 .label = "Report",
                                 .help = "Your decision, and how the report is made up.",
                                 .keys = keys(),
                                 .check = check,
                                 .title = [](const Term&) { return std::string("Report"); }};
    return table;
}

} // namespace fg
