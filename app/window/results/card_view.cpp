#include "app/window/results/card_view.h"

#include "app/window/parts/text.h"
#include "app/window/results/emblem.h"
#include "core/measure/text.h"
#include "core/query/with_imports.h"
#include "plots/marker.h"
#include "plots/theme.h"
#include "plots/unshaped.h"

#include <QKeyEvent>
#include <QPainter>

#include <algorithm>

namespace fg {
namespace {

// The rows of a card's grid.
constexpr int labelRow = 1;
constexpr int comparisonRow = 2;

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

/// "2.0% data stall + 9.5% checkpoint stall", and the remarks. What the parts' labels end in, the first figure's says.
QString remarksText(const Card& card, std::size_t figuresShown)
{
    QStringList parts;
    for (const Figure& part : std::span(card.figures).subspan(std::min(figuresShown, card.figures.size()))) {
        parts << qtText(part.value) + " " + qtText(part.label).section(',', 0, 0);
    }
    QStringList texts{parts.join(" + ")};
    std::ranges::transform(card.remarks, std::back_inserter(texts), qtText);
    texts.removeAll(QString());
    return texts.join('\n');
}

QString caveatText(const std::vector<Caveat>& caveats)
{
    if (caveats.empty()) {
        return {};
    }
    const QString count = caveats.size() > 1 ? QString("%1 caveats: ").arg(caveats.size()) : "";
    return "⚠ " + count + qtText(caveats.front().message);
}

/// Clicks go through it to the card.
QLabel* makeWrapping(const char* role)
{
    auto* label = new Paragraph(role, Tone::Muted);
    label->setTextInteractionFlags(Qt::NoTextInteraction);
    return label;
}

/// The grid decides its width, so that a figure that changes moves nothing else.
void yieldWidth(QWidget& widget)
{
    QSizePolicy policy = widget.sizePolicy();
    policy.setHorizontalPolicy(QSizePolicy::Ignored);
    widget.setSizePolicy(policy);
}

} // namespace

CardView::CardView(Form form)
    : form_(form),
      name_(new Line(form != Form::Row ? "name" : "heading", Tone::Plain)),
      origin_(new Line("small", Tone::Muted)),
      basis_(new Line("small", Tone::Muted))
{
    if (form != Form::Row) {
        arrangeCard();
    } else {
        arrangeRow();
    }
    for (const FigureView& figure : figures_) {
        // The number is last, and must never be cut.
        figure.worstNode->setElideMode(Qt::ElideLeft);
        for (QWidget* part : std::initializer_list<QWidget*>{figure.value, figure.comparison, figure.worstNode}) {
            yieldWidth(*part);
            part->setFont(unshaped(QFont()));
        }
    }
    if (form == Form::Brief) {
        keepOnlyTheFirstFigure();
    }
}

void CardView::keepOnlyTheFirstFigure()
{
    // The rest are still kept up, in a parent that is never shown.
    auto* unseen = new QWidget(this);
    unseen->hide();
    for (QWidget* part : std::initializer_list<QWidget*>{origin_, basis_, remarks_}) {
        part->setParent(unseen);
    }
    for (int column = 1; const FigureView& figure : std::span(figures_).subspan(1)) {
        for (QWidget* part :
             std::initializer_list<QWidget*>{figure.value, figure.label, figure.comparison, figure.worstNode}) {
            part->setParent(unseen);
        }
        grid_->setColumnStretch(column++, 0);
    }
    setRole(*name_, "heading");
}

void CardView::arrangeCard()
{
    setRole(*this, "card");
    QHBoxLayout* top = makeRow(7);
    top->addWidget(swatch_);
    top->addWidget(name_);
    top->addWidget(origin_);
    top->addStretch();
    top->addWidget(basis_);
    // A long name gives way to these two.
    origin_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    basis_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

    grid_ = new QGridLayout;
    grid_->setHorizontalSpacing(scaled(6));
    grid_->setVerticalSpacing(1);
    const char* small = form_ == Form::Card ? "small" : "tiny";
    for (int column = 0; FigureView& figure : figures_) {
        figure = {new Line("value", Tone::Plain), makeWrapping(small), makeWrapping(small),
                  new Line(small, Tone::Muted)};
        yieldWidth(*figure.label);
        grid_->addWidget(figure.value, 0, column);
        grid_->addWidget(figure.label, labelRow, column, Qt::AlignTop);
        grid_->addWidget(figure.comparison, comparisonRow, column, Qt::AlignTop);
        grid_->addWidget(figure.worstNode, 3, column);
        grid_->setColumnStretch(column++, 1);
    }
    remarks_ = makeWrapping(small);

    QVBoxLayout* column = makeColumn(3, this);
    column->setContentsMargins(scaled(14), scaled(8), scaled(8), scaled(7));
    column->addLayout(top);
    column->addLayout(grid_);
    column->addWidget(remarks_);
    column->addWidget(compliance_);
    column->addStretch();
    column->addWidget(caveat_);
}

void CardView::arrangeRow()
{
    setRole(*this, "cardRow");
    for (Line* small : {origin_, basis_, compliance_, caveat_}) {
        setRole(*small, "tiny");
    }
    QHBoxLayout* facts = makeRow(6);
    facts->addWidget(compliance_);
    facts->addWidget(origin_);
    facts->addWidget(basis_);
    facts->addWidget(caveat_, 1);
    facts->addStretch();
    origin_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    basis_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    compliance_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    yieldWidth(*caveat_);
    auto* who = new QWidget;
    yieldWidth(*who);
    QVBoxLayout* names = makeColumn(0, who);
    names->addWidget(name_);
    names->addLayout(facts);

    QHBoxLayout* row = makeRow(8, this);
    row->setContentsMargins(10, 0, 4, 0);
    row->addWidget(swatch_);
    row->addWidget(who, nameWidth);
    for (FigureView& figure : figures_) {
        figure = {new Line("smallValue", Tone::Plain), nullptr, new Line("tiny", Tone::Muted),
                  new Line("tiny", Tone::Muted)};
        QVBoxLayout* details = makeColumn(0);
        details->setAlignment(Qt::AlignVCenter);
        details->addWidget(figure.comparison);
        details->addWidget(figure.worstNode);
        auto* cell = new QWidget;
        yieldWidth(*cell);
        QHBoxLayout* both = makeRow(4, cell);
        both->addWidget(figure.value, 1);
        both->addLayout(details, 2);
        row->addWidget(cell, figureWidth);
    }
}

void CardView::setFigure(std::size_t index, const Figure& figure) const
{
    const FigureView& view = figures_.at(index);
    const bool narrow = form_ == Form::NarrowCard || form_ == Form::Brief;
    const QString few = figure.fewSamples ? "few samples" : "";
    QString comparison = comparisonText(figure);
    view.value->setText(qtText(figure.value));
    if (view.label != nullptr) {
        view.label->setText(qtText(figure.label) + (few.isEmpty() ? "" : ", " + few));
        setTone(*view.label, figure.fewSamples ? Tone::Warning : Tone::Muted);
    } else if (figure.fewSamples) {
        comparison.prepend(comparison.isEmpty() ? few : few + " · ");
    }
    view.value->setAccessibleDescription(qtText(figure.label));
    view.comparison->setToolTip(figure.comparison.find("×") == std::string::npos
                                    ? ""
                                    : "The ratio of the repeats' geometric means, and its 95% interval. It is not one "
                                      "pooled figure divided by the other.");
    view.comparison->setText(narrow ? comparison.replace(" points", "\u00a0pts") : comparison);
    // A row's columns must keep their places.
    view.comparison->setHidden(comparison.isEmpty() && form_ != Form::Row);
    setTone(*view.comparison, toneOf(figure.verdict));
    // On a narrow card, the first figure's word stands for the row.
    const QString worst = narrow && index > 0 ? "" : "worst ";
    showText(*view.worstNode, figure.worstNode.empty() ? "" : worst + qtText(figure.worstNode));
}

void CardView::setCompliance(const Card& card)
{
    // A selection has no verdict, and the plots must not move under the mouse that drags it.
    QSizePolicy policy = compliance_->sizePolicy();
    policy.setRetainSizeWhenHidden(form_ != Form::Row &&
                                   (card.compliance || (policy.retainSizeWhenHidden() && card.run == run_)));
    compliance_->setSizePolicy(policy);
    compliance_->setVisible(card.compliance.has_value());
    compliance_->setAccessibleDescription(card.compliance ? qtText(join(card.compliance->details, "\n")) : "");
    if (!card.compliance) {
        return;
    }
    const Emblem emblem = emblemOf(card.compliance->outcome);
    compliance_->setText(emblem.sign +
                         qtText(form_ == Form::Row ? nameOf(card.compliance->outcome) : card.compliance->text));
    setTone(*compliance_, emblem.tone);
}

void CardView::setCard(const Card& card)
{
    setCompliance(card);
    if (std::exchange(candidate_, card.candidate) != card.candidate) {
        update();
    }
    run_ = card.run;
    stream_ = card.stream;
    swatch_->setCandidate(card.candidate);
    setAccessibleName(qtText(card.name));
    name_->setText(qtText(card.name));
    const bool measured = !card.simulated && !isImported(card);
    const char* origin = card.simulated ? "simulated" : "imported";
    origin_->setText(measured ? "measured" : origin);
    setTone(*origin_, measured ? Tone::Muted : Tone::Warning);
    basis_->setText(qtText(card.basis));
    setTone(*basis_, card.complete ? Tone::Muted : Tone::Warning);
    for (std::size_t index = 0; index < figures_.size(); ++index) {
        setFigure(index, index < card.figures.size() ? card.figures[index] : Figure{});
    }
    if (form_ != Form::Row) {
        setRole(*origin_, measured ? "small" : "tag");
        showText(*remarks_, remarksText(card, figures_.size()));
    }
    showText(*caveat_, caveatText(card.caveats));
    setLeads(leads_);
}

void CardView::setLeads(bool leads)
{
    leads_ = leads;
    const bool active = leads && run_ != 0;
    if (active != (focusPolicy() == Qt::TabFocus)) {
        setFocusPolicy(active ? Qt::TabFocus : Qt::NoFocus);
        setCursor(active ? Qt::PointingHandCursor : Qt::ArrowCursor);
    }
    const QString hint = active ? "Click for the evidence" : "";
    const QString verdicts = compliance_->accessibleDescription();
    setToolTip(verdicts.isEmpty() ? hint : literalToolTip((verdicts + '\n' + hint).trimmed()));
}

CardView::Heights CardView::heights() const
{
    const auto heightOf = [this](const QLabel* label) {
        return label == nullptr || label->isHidden() || label->parentWidget() != this
                   ? 0
                   : label->heightForWidth(label->width());
    };
    Heights tallest{};
    for (const FigureView& figure : figures_) {
        tallest = {std::max(tallest[0], heightOf(figure.label)), std::max(tallest[1], heightOf(figure.comparison))};
    }
    return tallest;
}

void CardView::reserve(const Heights& heights)
{
    for (int row = labelRow; const int height : heights) {
        // Setting it asks for a new layout, which leads here again.
        if (grid_ != nullptr && grid_->rowMinimumHeight(row) != height) {
            grid_->setRowMinimumHeight(row, height);
        }
        ++row;
    }
}

void CardView::paintEvent(QPaintEvent* event)
{
    QFrame::paintEvent(event);
    if (form_ != Form::Row) {
        QPainter painter(this);
        painter.fillRect(QRect(1, 9, scaled(4), height() - 18), candidateColour(candidate_));
    }
}

void CardView::mouseReleaseEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton && focusPolicy() == Qt::TabFocus && rect().contains(event->pos())) {
        emit runWanted(run_, stream_);
    }
}

void CardView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        emit runWanted(run_, stream_);
    } else {
        QFrame::keyPressEvent(event);
    }
}

} // namespace fg
