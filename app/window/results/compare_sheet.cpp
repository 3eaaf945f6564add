#include "app/window/results/compare_sheet.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "app/window/results/sheet_notes.h"
#include "core/measure/text.h"
#include "core/query/imported_marks.h"
#include "core/query/shown_stall.h"

namespace fg {
namespace {

Note howToRead(const CompareView& view)
{
    QString body = "Cards and plots pool all nodes, without warm-up. A comparison is with the baseline, and its "
                   "brackets hold the 95% interval over the repeats. Its ratio is that of the repeats' own figures "
                   "(their geometric means), so it can differ from dividing two pooled figures, in which one bad "
                   "repeat weighs more. Drag on a plot to have the finding, the cards and "
                   "the percentiles for that time alone; these notes and the scaling stay those of the whole time.";
    if (view.plots.outlined) {
        body += " The plots have too many ticks to draw, and show the highest and lowest of each stretch.";
    }
    return {.heading = "Reading the figures", .body = body};
}

} // namespace

CompareSheet::CompareSheet()
{
    cursor_->setParent(this);
    percentiles_->setObjectName("percentiles");
    scaling_->setObjectName("scaling");
    nodes_->setObjectName("nodes");
    QVBoxLayout* notes = makeColumn(6, notesPanel_);
    notes->setContentsMargins(0, 4, 0, 4);
    notes->addWidget(new Line("heading", Tone::Plain, notes_->accessibleName()));
    notes->addWidget(notes_, 1);

    QVBoxLayout* aside = makeColumn(2, aside_);
    for (QWidget* part : std::initializer_list<QWidget*>{percentiles_, scaling_, nodes_, notesPanel_}) {
        aside->addWidget(part, 1);
    }
    aside_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    QHBoxLayout* figures = makeRow(14);
    figures->addWidget(overlaid_, 63);
    figures->addWidget(columns_, 63);
    figures->addWidget(aside_, 37);

    QVBoxLayout* column = makeColumn(8, this);
    column->setContentsMargins(24, 0, 20, 4);
    column->addWidget(differences_);
    column->addWidget(finding_);
    column->addWidget(cards_);
    column->addLayout(figures, 1);

    connect(cursor_, &TimeCursor::moved, this, [this] { cards_->setSteady(cursor_->playhead().has_value()); });
    arrange({});
}

void CompareSheet::setView(const CompareView& view)
{
    showText(*differences_,
             view.differences.empty() ? QString() : "⚠ Not matched. " + qtText(join(view.differences, "  ·  ")));
    cursor_->setExtent({view.plots.from, view.plots.to});
    cursor_->setStops(momentsOf(view.plots));
    plots_ = view.plots;
    stallBasis_ = gpuKindsOn(view.cards).basis();
    points_ = {};
    heats_.reset();
    setMomentHeats({});
    setExcerpt({view.finding, {}, view.plots.percentiles});
    cards_->setCards(view.cards);
    hasScaling_ = !view.scaling.empty();
    scaling_->setTitle(titleOf(view.plots.throughputLabel, "per node", view.scaling));
    scaling_->plot(view.scaling, view.plots.throughputUnit);

    std::vector<Note> notes = notesOf(view);
    notes.push_back(howToRead(view));
    notes_->setNotes(std::move(notes));
    arrange(arrangement_);
}

void CompareSheet::arrange(const Arrangement& arrangement)
{
    if (arrangement.columns != arrangement_.columns || arrangement.nodesOf != arrangement_.nodesOf) {
        heats_.reset();
        setMomentHeats({});
    }
    arrangement_ = arrangement;
    const bool figures = !arrangement.notes && !arrangement.columns;
    const bool nodes = arrangement.nodesOf.has_value();
    overlaid_->setHidden(arrangement.columns);
    columns_->setVisible(arrangement.columns);
    aside_->setVisible(figures || arrangement.notes);
    percentiles_->setVisible(figures);
    scaling_->setVisible(figures && hasScaling_ && !(arrangement.presenting && nodes));
    nodes_->setVisible(figures && nodes);
    notesPanel_->setVisible(arrangement.notes || (!arrangement.presenting && !(hasScaling_ && nodes)));
    cards_->setBrief(arrangement.briefCards);
    cards_->setLeads(!arrangement.presenting);
    setPlots(Plots(plots_));
    showHeats();
}

void CompareSheet::setExcerpt(const Excerpt& excerpt)
{
    finding_->setText(sentenceText(excerpt.finding));
    // Long names must not push the plots out of sight.
    setRole(*finding_, finding_->text().size() > 170 ? "name" : "headline");
    percentiles_->setTitle(titleOf(operationLabel(plots_.operation), "latency by percentile", excerpt.percentiles));
    percentiles_->setEmptyText(areAllImported(excerpt.percentiles) ? "The source gives no such percentiles."
                                                                   : "Too few operations for percentiles.");
    percentiles_->plot(excerpt.percentiles);
}

void CompareSheet::setPlots(const Plots& plots)
{
    plots_ = plots;
    if (arrangement_.columns) {
        columns_->setPlots(plots, stallBasis_, arrangement_.nodesOf.has_value());
    } else {
        overlaid_->setPlots(plots, stallBasis_);
    }
    setPoints(Plots(points_));
}

void CompareSheet::setPoints(const Plots& points)
{
    points_ = points;
    overlaid_->setPoints(points);
    columns_->setPoints(points);
}

void CompareSheet::setHeats(const std::vector<Heat>& heats)
{
    heats_ = heats;
    showHeats();
}

void CompareSheet::setMomentHeats(const std::vector<Heat>& heats)
{
    columns_->setMomentHeats(heats);
    nodes_->setMoment(lineOfNodes() < heats.size() ? heats[lineOfNodes()] : Heat());
}

std::size_t CompareSheet::lineOfNodes() const
{
    return std::ranges::find(plots_.tail, arrangement_.nodesOf, &Series::candidate) - plots_.tail.begin();
}

void CompareSheet::showHeats()
{
    if (arrangement_.columns) {
        columns_->setHeats(heats_.value_or(std::vector<Heat>()));
        return;
    }
    const std::size_t line = lineOfNodes();
    if (line == plots_.tail.size()) {
        return;
    }
    nodes_->setProperty("candidate", static_cast<uint>(plots_.tail[line].candidate));
    nodes_->setTitle(heatTitleOf(plots_, line));
    nodes_->setEmptyText(heats_ ? "This file has no node's figures for this time." : "Reading the nodes…");
    nodes_->plot(heats_ && line < heats_->size() ? heats_->at(line) : Heat(), plots_.from, plots_.to);
}

} // namespace fg
