#include "app/window/results/card_view.h"

#include "app/window/parts/text.h"
#include "plots/marker.h"

#include <QPainter>

#include <algorithm>

namespace fg {
namespace {

/// Of the grid, with figures side by side.
constexpr int comparisonRow = 2;
/// With figures one above the other: a rule, the value and its comparison, the label.
constexpr int rowsPerFigure = 3;

Tone toneOf(Verdict verdict)
{
    if (verdict == Verdict::Unclear) {
        return Tone::Muted;
    }
    return verdict == Verdict::Better ? Tone::Good : Tone::Bad;
}

QString comparisonText(const Figure& figure)
{
    // If the line must break, it breaks before the interval.
    QString text = qtText(figure.comparison).replace(" to ", "\u00a0to\u00a0").replace("–", "–\u2060");
    if (figure.verdict == Verdict::Unclear) {
        return text;
    }
    return (figure.verdict == Verdict::Better ? "✓ better " : "✕ worse ") + text;
}

/// "2.0% data stall + 9.5% checkpoint stall". What their labels end in, the first figure's says already.
QString partsText(std::span<const Figure> parts)
{
    QStringList texts;
    for (const Figure& part : parts) {
        texts << qtText(part.value) + " " + qtText(part.label).section(',', 0, 0);
    }
    return texts.join(" + ");
}

QString caveatText(const std::vector<Caveat>& caveats)
{
    if (caveats.empty()) {
        return {};
    }
    const QString count = caveats.size() > 1 ? QString("%1 caveats: ").arg(caveats.size()) : "";
    return "⚠ " + count + qtText(caveats.front().message);
}

} // namespace

void CardView::FigureView::placeAsColumn(QGridLayout& grid, int index) const
{
    setRole(*value, "value");
    grid.addWidget(value, 0, index);
    grid.addWidget(label, 1, index);
    grid.addWidget(comparison, comparisonRow, index, Qt::AlignTop);
    grid.addWidget(worstNode, 3, index);
    grid.setColumnStretch(index, 1);
    rule->hide();
}

void CardView::FigureView::placeAsRow(QGridLayout& grid, int index) const
{
    setRole(*value, "smallValue");
    const int top = rowsPerFigure * index;
    grid.addWidget(rule, top, 0, 1, 2);
    grid.addWidget(value, top + 1, 0);
    grid.addWidget(label, top + 2, 0);
    grid.addWidget(comparison, top + 1, 1, Qt::AlignVCenter);
    grid.addWidget(worstNode, top + 2, 1);
    rule->setHidden(index == 0);
    grid.setColumnStretch(index, index == 1 ? 1 : 0);
}

void CardView::FigureView::setFigure(const Figure& figure) const
{
    value->setText(qtText(figure.value));
    label->setText(qtText(figure.label) + (figure.fewSamples ? ", few samples" : ""));
    setTone(*label, figure.fewSamples ? Tone::Warning : Tone::Muted);
    showText(*comparison, comparisonText(figure));
    setTone(*comparison, toneOf(figure.verdict));
    showText(*worstNode, figure.worstNode.empty() ? "" : "worst " + qtText(figure.worstNode));
}

CardView::CardView() : grid_(new QGridLayout)
{
    setRole(*this, "panel");
    QHBoxLayout* top = makeRow(7);
    top->addWidget(swatch_);
    top->addWidget(name_);
    top->addWidget(simulated_);
    top->addStretch();
    top->addWidget(basis_);
    // A long name gives way to these two.
    simulated_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    basis_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

    grid_->setHorizontalSpacing(12);
    for (const FigureView& figure : figures_) {
        // "Emulated" and "few samples" end a label, and must not be cut off.
        figure.label->setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Fixed);
        figure.worstNode->setElideMode(Qt::ElideMiddle);
    }

    QVBoxLayout* column = makeColumn(6, this);
    column->setContentsMargins(16, 10, 12, 10);
    column->addLayout(top);
    column->addLayout(grid_);
    column->addWidget(parts_);
    column->addStretch();
    column->addWidget(caveat_);
    arrange(false);
}

bool CardView::columnsFit() const
{
    const QMargins margins = layout()->contentsMargins();
    int labels = margins.left() + margins.right() + (2 * grid_->horizontalSpacing());
    for (const FigureView& figure : figures_) {
        labels += figure.label->sizeHint().width();
    }
    return width() >= std::max(detailed_ ? 500 : 400, labels);
}

void CardView::arrange(bool wide)
{
    wide_ = wide;
    grid_->setVerticalSpacing(wide ? 2 : 0);
    for (int index = 0; const FigureView& figure : figures_) {
        if (wide) {
            figure.placeAsColumn(*grid_, index++);
        } else {
            figure.placeAsRow(*grid_, index++);
        }
    }
}

void CardView::setCard(const Card& card)
{
    candidate_ = card.candidate;
    swatch_->setCandidate(card.candidate);
    setAccessibleName(qtText(card.name));
    name_->setText(qtText(card.name));
    showText(*simulated_, card.simulated ? "simulated" : "");
    basis_->setText(qtText(card.basis));
    setTone(*basis_, card.complete ? Tone::Muted : Tone::Warning);
    for (std::size_t index = 0; index < figures_.size(); ++index) {
        figures_.at(index).setFigure(index < card.figures.size() ? card.figures[index] : Figure{});
    }
    showText(*parts_, partsText(std::span(card.figures).subspan(std::min(figures_.size(), card.figures.size()))));
    showText(*caveat_, caveatText(card.caveats));
    detailed_ = std::ranges::any_of(
        card.figures, [](const Figure& figure) { return !figure.comparison.empty() || !figure.worstNode.empty(); });
    if (columnsFit() != wide_) {
        arrange(!wide_);
    }
    update();
}

CardView::Heights CardView::comparisonHeights() const
{
    Heights heights{};
    std::ranges::transform(figures_, heights.begin(), [](const FigureView& figure) {
        return figure.comparison->isHidden() ? 0 : figure.comparison->heightForWidth(figure.comparison->width());
    });
    return heights;
}

void CardView::reserveForComparisons(const Heights& heights)
{
    for (int row = 0; row < grid_->rowCount(); ++row) {
        int height = 0;
        if (wide_ && row == comparisonRow) {
            height = std::ranges::max(heights);
        } else if (!wide_ && row % rowsPerFigure == 1) {
            height = heights.at(row / rowsPerFigure);
        }
        // Setting it asks for a new layout, which leads here again.
        if (grid_->rowMinimumHeight(row) != height) {
            grid_->setRowMinimumHeight(row, height);
        }
    }
}

void CardView::resizeEvent(QResizeEvent* /*event*/)
{
    if (columnsFit() != wide_) {
        arrange(!wide_);
    }
}

void CardView::paintEvent(QPaintEvent* event)
{
    QFrame::paintEvent(event);
    QPainter painter(this);
    painter.fillRect(QRect(1, 9, 4, height() - 18), candidateColour(candidate_));
}

} // namespace fg
