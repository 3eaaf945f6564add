#include "app/window/terms/candidate_terms.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/sight.h"
#include "app/window/parts/swatch.h"
#include "app/window/parts/text.h"
#include "app/window/terms/removing.h"
#include "app/window/work/term_book.h"

#include <algorithm>

namespace fg {

CandidateTerms::CandidateTerms(TermBook& book, const std::string& table, const TermFormOptions& options)
    : book_(&book),
      table_(table),
      swatch_(new Swatch),
      picker_(new Picker(qtText(termTable(table)->label) + " for", 240, "fieldPicker")),
      remove_(makeButton("link", "Remove")),
      form_(new TermForm(book, placeOf({}), options))
{
    picker_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QHBoxLayout* row = makeRow(8);
    row->addWidget(swatch_);
    row->addWidget(picker_, 1);
    row->addWidget(remove_);
    remove_->setAccessibleName("Remove this " + qtText(termTable(table)->label).toLower());
    QVBoxLayout* column = makeColumn(10, this);
    column->addLayout(row);
    column->addWidget(form_);
    connect(picker_, &QComboBox::activated, this, [this] {
        candidate_ = picker_->currentData().toString().toStdString();
        follow();
    });
    connect(remove_, &QPushButton::clicked, this, [this] { askToRemove(*this, *book_, form_->place()); });
    connect(book_, &TermBook::edited, this, &CandidateTerms::follow);
    follow();
}

TermPlace CandidateTerms::placeOf(const std::string& candidate) const
{
    return {.table = table_, .fixed = {{"candidate", candidate}}};
}

void CandidateTerms::reveal(const std::string& candidate, std::string_view key)
{
    candidate_ = candidate;
    follow();
    bringIntoSight(*this);
    form_->focusField(key);
}

void CandidateTerms::follow()
{
    const std::vector<std::string> candidates = book_->candidates();
    std::vector<PickerItem> items;
    items.reserve(candidates.size());
    for (const std::string& name : candidates) {
        QString state = book_->typed(placeOf(name)).values.size() == 1 ? " · nothing entered" : "";
        state = book_->problemOf(placeOf(name)) ? " · not saved" : state;
        items.push_back({qtText(name) + state, qtText(name)});
    }
    picker_->setItems(items, qtText(candidate_));
    candidate_ = picker_->currentData().toString().toStdString();
    swatch_->setCandidate(std::max(picker_->currentIndex(), 0));
    remove_->setEnabled(book_->typed(placeOf(candidate_)).values.size() > 1 && book_->obstacle().empty());
    form_->setEnabled(!candidates.empty());
    if (form_->place() != placeOf(candidate_)) {
        form_->setPlace(placeOf(candidate_));
    }
}

} // namespace fg
