#include "app/window/decide/inputs_panel.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/terms/candidate_terms.h"
#include "app/window/terms/rating_grid.h"
#include "app/window/terms/term_field.h"
#include "app/window/terms/term_list.h"

#include <QApplication>
#include <QButtonGroup>
#include <QScrollBar>
#include <QStackedWidget>

#include <algorithm>

namespace fg {
namespace {

constexpr int margin = 14;

bool shows(const SubjectInput& input, std::string_view table, std::string_view key)
{
    // The grid has the features' weights too.
    return (input.table == table || (input.table == "rating" && table == "feature")) &&
           (key.empty() || input.only.empty() || std::ranges::count(input.only, key) > 0);
}

} // namespace

InputsPanel::InputsPanel(TermBook& book, const DecideSubject& subject, std::function<void(const Term&)> testClaim,
                         const std::function<void(int sheet)>& picked)
    : book_(&book),
      testClaim_(std::move(testClaim)),
      tabs_(new QButtonGroup(this)),
      sheets_(new QStackedWidget),
      help_(new Paragraph("small", Tone::Muted))
{
    setRole(*this, "inputs");
    setAccessibleName(QString(subject.name) + " inputs");
    QHBoxLayout* top = makeRow(2);
    top->setContentsMargins(margin, 0, margin, 0);
    for (const SubjectSheet& sheet : subject.sheets) {
        if (subject.sheets.size() == 1) {
            top->addWidget(new Line("heading", Tone::Plain, sheet.title));
        } else {
            QPushButton* tab = makeButton("segment", sheet.title);
            tab->setCheckable(true);
            tabs_->addButton(tab, sheets_->count());
            top->addWidget(tab);
        }
        sheets_->addWidget(makeSheet(sheet));
    }
    top->addStretch();
    // Room for any help, so that the fields do not move when it changes.
    help_->setContentsMargins(margin, 0, margin, 0);
    help_->setFixedHeight(48);
    QVBoxLayout* column = makeColumn(6, this);
    column->setContentsMargins(0, 12, 0, 6);
    column->addLayout(top);
    column->addWidget(sheets_, 1);
    column->addWidget(makeFrame("rule"));
    column->addWidget(help_);

    connect(tabs_, &QButtonGroup::idClicked, this, &InputsPanel::turnTo);
    connect(tabs_, &QButtonGroup::idClicked, this, picked);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*from*/, QWidget* to) { showHelp(to); });
    turnTo(0);
}

QWidget* InputsPanel::makeSheet(const SubjectSheet& sheet)
{
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(6, content);
    column->setContentsMargins(margin, 0, 4, 8);
    const std::string_view help = sheet.help != nullptr ? sheet.help : termTable(sheet.inputs.back().table)->help;
    column->addWidget(new Paragraph("small", Tone::Muted, qtText(help)));
    column->addSpacing(4);
    for (const SubjectInput& input : sheet.inputs) {
        column->addWidget(makeInput(input));
    }
    column->addStretch();
    QScrollArea* area = makeScrolling(content);
    area->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    // For the ratings of very many candidates.
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    setRole(*area->horizontalScrollBar(), "bar");
    return area;
}

QWidget* InputsPanel::makeInput(const SubjectInput& about)
{
    auto& reveal = inputs_.emplace_back(Input{.about = &about, .sheet = sheets_->count()}).reveal;
    const std::vector<std::string_view>& identity = termTable(about.table)->identity;
    if (about.table == "rating") {
        auto* grid = new RatingGrid(*book_);
        reveal = [grid](const Term& term, std::string_view /*key*/) { grid->reveal(term); };
        return grid;
    }
    if (identity.empty()) {
        auto* form = new TermForm(*book_, {.table = about.table}, {.only = about.only});
        reveal = [form](const Term& /*term*/, std::string_view key) { form->focusField(key); };
        return form;
    }
    if (identity == std::vector<std::string_view>{"candidate"}) {
        auto* terms = new CandidateTerms(*book_, about.table);
        reveal = [terms](const Term& term, std::string_view key) { terms->reveal(term.text("candidate"), key); };
        return terms;
    }
    auto* list = new TermList(*book_, about.table,
                              about.table == "claim" ? TermListOptions{.action = "Test this claim", .act = testClaim_}
                                                     : TermListOptions{});
    reveal = [list](const Term& term, std::string_view key) {
        term.id.empty() ? list->add() : list->reveal(TermPlace::of(term), key);
    };
    return list;
}

bool InputsPanel::has(const DecideSubject& subject, std::string_view table, std::string_view key)
{
    return std::ranges::any_of(subject.sheets, [&](const SubjectSheet& sheet) {
        return std::ranges::any_of(sheet.inputs, [&](const SubjectInput& input) { return shows(input, table, key); });
    });
}

void InputsPanel::reveal(const Term& term, std::string_view key)
{
    const auto input =
        std::ranges::find_if(inputs_, [&](const Input& each) { return shows(*each.about, term.table, key); });
    if (input != inputs_.end()) {
        turnTo(input->sheet);
        input->reveal(term, key);
    }
}

void InputsPanel::begin()
{
    reveal({.table = inputs_.front().about->table}, {});
}

int InputsPanel::sheet() const
{
    return sheets_->currentIndex();
}

void InputsPanel::turnTo(int sheet)
{
    if (QAbstractButton* tab = tabs_->button(sheet)) {
        tab->setChecked(true);
    }
    sheets_->setCurrentIndex(sheet);
    showHelp(window()->focusWidget());
}

void InputsPanel::showHelp(const QWidget* focused)
{
    const auto* field = sheets_->isAncestorOf(focused) ? dynamic_cast<TermField*>(focused->parentWidget()) : nullptr;
    if (field != nullptr && field->isVisible() && !field->key().help.empty()) {
        help_->setText(qtText(field->key().label) + ": " + qtText(field->key().help));
    } else if (focused != nullptr || help_->text().isEmpty()) {
        help_->setText("What you enter is saved in the evaluation as you go, and nothing needs to run again.");
    }
}

} // namespace fg
