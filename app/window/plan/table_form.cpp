#include "app/window/plan/table_form.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "core/measure/text.h"

namespace fg {

TableForm::TableForm(PlanModel& model, TableRef table)
    : model_(&model),
      table_(std::move(table)),
      column_(makeColumn(6)),
      problem_(new Paragraph("small", Tone::Bad)),
      more_(makeButton("link", ""))
{
    QVBoxLayout* all = makeColumn(6, this);
    all->addWidget(problem_);
    all->addLayout(column_);
    all->addWidget(more_, 0, Qt::AlignLeft);
    connect(model_, &PlanModel::changed, this, &TableForm::follow);
    connect(more_, &QPushButton::clicked, this, [this] {
        showsAll_ = !showsAll_;
        follow();
    });
    follow();
}

void TableForm::focusField(std::string_view key)
{
    const auto row = std::ranges::find(rows_, key, &FieldRow::key);
    (row != rows_.end() ? *row : rows_.front())->setFocus();
}

void TableForm::follow()
{
    const OutlineTable table = model_->outline().table(table_);
    const PlanProblem* problem = model_->problemIn(table_);
    TermNames names = termTable(table_.name) != nullptr || table_.name == "endpoint" ? model_->names() : TermNames();
    if (table_.name == "scenario") {
        names.workloads = model_->singleWorkloads();
    }
    const std::vector<Field> fields = fieldsOf(table, names);
    arrangeRows(fields);
    std::size_t spare = 0;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        const Field& field = fields[index];
        const OutlineEntry* entry = table.find(field.key);
        const bool isAtFault = problem != nullptr && problem->key == field.key;
        const bool isSpare = field.isMinor && entry == nullptr && !isAtFault;
        rows_[index]->present(field, entry, isAtFault ? problem : nullptr);
        rows_[index]->setHidden(isSpare && !showsAll_ && !rows_[index]->hasFocus());
        spare += isSpare ? 1 : 0;
    }
    const bool isPlaced = problem == nullptr || std::ranges::count(fields, problem->key, &Field::key) > 0;
    showText(*problem_, isPlaced ? QString() : "✕ " + qtText(problem->cause));
    more_->setText(showsAll_ ? "Fewer settings" : qtText(plural(spare, "more setting")));
    more_->setHidden(spare == 0);
}

void TableForm::arrangeRows(const std::vector<Field>& fields)
{
    if (std::ranges::equal(rows_, fields, {}, &FieldRow::key, &Field::key)) {
        return;
    }
    std::vector<FieldRow*> old = std::exchange(rows_, {});
    for (FieldRow* row : old) {
        column_->removeWidget(row);
    }
    for (const Field& field : fields) {
        const auto same = std::ranges::find(old, field.key, &FieldRow::key);
        rows_.push_back(same != old.end() ? *same : new FieldRow(*model_, table_));
        column_->addWidget(rows_.back());
        std::erase(old, rows_.back());
    }
    for (FieldRow* row : old) {
        row->hide();
        row->deleteLater();
    }
}

} // namespace fg
