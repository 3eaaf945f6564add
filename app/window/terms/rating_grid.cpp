#include "app/window/terms/rating_grid.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/swatch.h"
#include "app/window/parts/text.h"
#include "app/window/terms/removing.h"
#include "app/window/terms/term_field.h"
#include "app/window/terms/term_form.h"
#include "app/window/work/term_book.h"
#include "core/measure/text.h"
#include "core/terms/values.h"

#include <QKeyEvent>
#include <QLineEdit>

#include <algorithm>

namespace fg {
namespace {

/// With more, a feature's name takes a line of its own, and a column has room for a marker but not for a name.
constexpr std::size_t mostBesideNames = 4;

TermPlace featurePlace(const std::string& name)
{
    return {.table = "feature", .fixed = {{"name", name}}};
}

TermPlace ratingPlace(const std::string& feature, const std::string& candidate)
{
    return {.table = "rating", .fixed = {{"candidate", candidate}, {"feature", feature}}};
}

QLabel* makeCentred(const QString& text)
{
    auto* label = new Line("tiny", Tone::Muted, text);
    label->setAlignment(Qt::AlignHCenter);
    label->setElideMode(Qt::ElideMiddle);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return label;
}

} // namespace

RatingGrid::RatingGrid(TermBook& book)
    : book_(&book),
      holder_(makeColumn(0)),
      problems_(new Paragraph("small", Tone::Bad)),
      detail_(new Line("strong", Tone::Plain)),
      remove_(makeButton("link", "Remove")),
      rating_(new TermForm(book, ratingPlace({}, {}), {.only = {"note"}})),
      feature_(new TermForm(book, featurePlace({}), {.only = {"group"}})),
      name_(new QLineEdit),
      add_(makeButton("smallButton", "Add"))
{
    setRole(*name_, "field");
    name_->setAccessibleName("New feature");
    name_->setPlaceholderText("Another feature to rate");
    name_->setMaxLength(longestTermLine);
    add_->setAccessibleName("Add the feature");
    remove_->setAccessibleName("Remove the feature");
    QHBoxLayout* heading = makeRow(6);
    heading->addWidget(detail_, 1);
    heading->addWidget(remove_);
    QHBoxLayout* adding = makeRow(6);
    adding->addWidget(name_, 1);
    adding->addWidget(add_);
    QVBoxLayout* column = makeColumn(8, this);
    column->addLayout(holder_);
    column->addWidget(problems_);
    column->addLayout(heading);
    column->addWidget(rating_);
    column->addWidget(feature_);
    column->addLayout(adding);
    showDetail({});

    connect(name_, &QLineEdit::returnPressed, this, &RatingGrid::addFeature);
    connect(add_, &QPushButton::clicked, this, &RatingGrid::addFeature);
    connect(remove_, &QPushButton::clicked, this, [this] { askToRemove(*this, *book_, feature_->place()); });
    connect(book_, &TermBook::edited, this, [this] {
        if (isVisible()) {
            follow();
        }
    });
}

void RatingGrid::showEvent(QShowEvent* /*event*/)
{
    follow();
}

void RatingGrid::follow()
{
    const std::vector<Feature> features = featuresOf(book_->terms());
    const auto same = [](const Feature& one, const Feature& other) {
        return one.name == other.name && one.group == other.group;
    };
    if (!std::ranges::equal(features, features_, same) || candidates_ != book_->candidates()) {
        features_ = features;
        candidates_ = book_->candidates();
        rebuild();
    }
    for (TermField* cell : cells_) {
        cell->follow();
    }
    showProblems();
    name_->setEnabled(book_->obstacle().empty());
    add_->setEnabled(book_->obstacle().empty());
    remove_->setEnabled(book_->obstacle().empty());
}

void RatingGrid::rebuild()
{
    const auto focused = std::ranges::find_if(cells_, &QWidget::hasFocus);
    const std::optional<Term> kept = focused != cells_.end() ? std::optional((*focused)->place().in({})) : std::nullopt;
    cells_.clear();
    clearLayout(*holder_);
    auto* body = new QWidget;
    auto* grid = new QGridLayout(body);
    grid->setContentsMargins({});
    grid->setSpacing(4);
    grid->setColumnStretch(0, candidates_.size() > mostBesideNames ? 0 : 2);
    const bool hasNames = candidates_.size() <= mostBesideNames;
    grid->addWidget(makeCentred("Weight"), hasNames ? 1 : 0, 1);
    grid->setColumnStretch(1, 1);
    grid->setColumnMinimumWidth(1, 42);
    for (int column = 2; const std::string& candidate : candidates_) {
        auto* marker = new Swatch(column - 2);
        marker->setAccessibleName(qtText(candidate));
        marker->setToolTip(literalToolTip(qtText(candidate)));
        grid->addWidget(marker, 0, column, Qt::AlignHCenter);
        if (hasNames) {
            grid->addWidget(makeCentred(qtText(candidate)), 1, column);
        }
        grid->setColumnStretch(column++, 1);
    }
    for (const Feature& feature : features_) {
        addRow(*grid, feature);
    }
    holder_->addWidget(body);
    body->show();
    if (const TermPlace& shown = (feature_->isHidden() ? rating_ : feature_)->place();
        std::ranges::none_of(cells_, [&](const TermField* cell) { return cell->place() == shown; })) {
        showDetail({});
    }
    if (kept) {
        reveal(*kept);
    }
}

void RatingGrid::addRow(QGridLayout& grid, const Feature& feature)
{
    const QString name = qtText(feature.name);
    const int columns = static_cast<int>(candidates_.size()) + 2;
    const bool standsAbove = candidates_.size() > mostBesideNames;
    auto* label = new Line("text", Tone::Plain, name);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    grid.addWidget(label, grid.rowCount(), standsAbove ? 1 : 0, 1, standsAbove ? columns - 1 : 1);
    const int row = grid.rowCount() - (standsAbove ? 0 : 1);
    grid.addWidget(makeCell(featurePlace(feature.name), "weight", "Weight of " + name), row, 1);
    for (int column = 2; const std::string& candidate : candidates_) {
        grid.addWidget(makeCell(ratingPlace(feature.name, candidate), "score", name + ", " + qtText(candidate)), row,
                       column++);
    }
}

TermField* RatingGrid::makeCell(const TermPlace& place, std::string_view key, const QString& name)
{
    TermField* cell = cells_.emplace_back(makeCellField(*book_, *termKey(place.in({}), key)));
    cell->setPlace(place);
    cell->setMinimumWidth(30);
    cell->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    cell->focusProxy()->setAccessibleName(name);
    cell->setToolTip(literalToolTip(name));
    cell->focusProxy()->installEventFilter(this);
    return cell;
}

void RatingGrid::reveal(const Term& term)
{
    const auto cell = std::ranges::find_if(cells_, [&](const TermField* each) { return each->place().holds(term); });
    if (cell != cells_.end() || cells_.size() > 1) {
        (cell != cells_.end() ? *cell : cells_[1])->setFocus();
    }
}

bool RatingGrid::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::FocusIn && event->type() != QEvent::KeyPress) {
        return false;
    }
    const auto cell = std::ranges::find(cells_, watched->parent());
    if (cell == cells_.end()) {
        return false;
    }
    if (event->type() == QEvent::FocusIn) {
        showDetail((*cell)->place());
        // After the click has placed the cursor, so that a digit replaces the score and does not join it.
        if (dynamic_cast<const QFocusEvent&>(*event).reason() == Qt::MouseFocusReason) {
            QMetaObject::invokeMethod(watched, "selectAll", Qt::QueuedConnection);
        }
        return false;
    }
    const int key = dynamic_cast<const QKeyEvent&>(*event).key();
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        const auto to = (cell - cells_.begin()) + ((key == Qt::Key_Up ? -1 : 1) * (std::ssize(candidates_) + 1));
        if (to >= 0 && to < std::ssize(cells_)) {
            cells_[to]->setFocus(Qt::TabFocusReason);
        }
    } else if (key == Qt::Key_F2) {
        (feature_->isHidden() ? rating_ : feature_)->focusField();
    }
    return key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_F2;
}

void RatingGrid::showDetail(const TermPlace& place)
{
    const Term term = place.in({});
    const bool isFeature = place.table == "feature";
    if (!place.table.empty()) {
        (isFeature ? feature_ : rating_)->setPlace(place);
        detail_->setText(qtText(isFeature ? term.text("name") : term.text("feature") + " · " + term.text("candidate")));
    }
    const std::vector<std::string> suggested = featureNames({});
    detail_->setHidden(place.table.empty());
    feature_->setVisible(isFeature);
    rating_->setVisible(place.table == "rating");
    remove_->setVisible(isFeature && std::ranges::count(suggested, lowerCase(term.text("name")), lowerCase) == 0);
    showProblems();
}

void RatingGrid::showProblems()
{
    const TermForm* shown = feature_->isHidden() ? rating_ : feature_;
    QStringList lines;
    for (const TermField* cell : cells_) {
        const std::optional<TermProblem> problem = book_->problemOf(cell->place());
        if (problem && (shown->isHidden() || shown->place() != cell->place())) {
            lines << "✕ " + cell->focusProxy()->accessibleName() + ": " + qtText(problem->message);
        }
    }
    showText(*problems_, lines.join('\n'));
}

void RatingGrid::addFeature()
{
    const std::string name = name_->text().simplified().toStdString();
    const auto known =
        std::ranges::find(features_, lowerCase(name), [](const Feature& each) { return lowerCase(each.name); });
    if (known != features_.end()) {
        reveal(featurePlace(known->name).in({}));
    } else if (name.empty()) {
        name_->setFocus();
    } else {
        book_->set(featurePlace(name), {{"weight", "1"}});
    }
    name_->clear();
}

} // namespace fg
