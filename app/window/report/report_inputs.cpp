#include "app/window/report/report_inputs.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/report/section_list.h"
#include "app/window/terms/candidate_terms.h"
#include "app/window/terms/term_list.h"
#include "app/window/work/term_book.h"

#include <QButtonGroup>
#include <QStackedWidget>

namespace fg {
namespace {

/// Most forms are on Decide, and so out of sight.
QString warningOf(const TermBook& book)
{
    QStringList names;
    for (const TermPlace& place : book.unsaved()) {
        names << termName(book.typed(place));
    }
    return names.isEmpty() ? qtText(book.obstacle()) : "⚠ Not saved, so not in the report: " + names.join(", ") + '.';
}

} // namespace

ReportInputs::ReportInputs(TermBook& book)
    : tabs_(new QButtonGroup(this)), segments_(makeRow(2)), parts_(new QStackedWidget), sections_(new SectionList(book))
{
    auto* obstacle = new Paragraph("badge", Tone::Warning);
    obstacle->hide();
    connect(&book, &TermBook::edited, obstacle, [obstacle, &book] { showText(*obstacle, warningOf(book)); });

    QVBoxLayout* column = makeColumn(12, this);
    column->addLayout(segments_);
    column->addWidget(obstacle);
    column->addWidget(parts_, 1);
    addPart("Decision",
            new TermForm(book, {.table = "report"},
                         {.only = {"decision", "title", "author", "baseline", "signatures", "logo", "paper"}}));
    addPart("Sections", sections_);
    addPart("Figures",
            new TermList(book, "figure",
                         {.adds = false,
                          .only = {"caption"},
                          .whenEmpty = "To pin a figure, open its menu on Compare or Evidence (right-click), "
                                       "and choose “Add to report”."}));
    addPart("Responses", new CandidateTerms(book, "response", {.showsHelp = true}));
    connect(tabs_, &QButtonGroup::idToggled, this, [this] { parts_->setCurrentIndex(tabs_->checkedId()); });
    tabs_->button(0)->setChecked(true);
}

void ReportInputs::addPart(const QString& name, QWidget* part)
{
    QPushButton* tab = makeButton("smallSegment", name);
    tab->setCheckable(true);
    tabs_->addButton(tab, parts_->count());
    segments_->addWidget(tab);

    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(0, content);
    column->setContentsMargins(0, 0, 6, 0);
    column->addWidget(part);
    column->addStretch();
    parts_->addWidget(makeScrolling(content));
}

} // namespace fg
