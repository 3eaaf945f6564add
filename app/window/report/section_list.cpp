#include "app/window/report/section_list.h"

#include "app/report/pages.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "app/window/work/term_book.h"
#include "core/measure/text.h"

#include <QCheckBox>

namespace fg {
namespace {

/// As they are written, since a later version may have named sections that this one lacks.
std::vector<std::string> leftOutOf(const TermBook& book)
{
    const std::string list = lowerCase(book.typed({.table = "report"}).text("without"));
    std::vector<std::string> names;
    for (const std::string_view name : split(list, ',')) {
        if (!trim(name).empty()) {
            names.emplace_back(trim(name));
        }
    }
    return names;
}

} // namespace

SectionList::SectionList(TermBook& book) : book_(&book)
{
    QVBoxLayout* column = makeColumn(2, this);
    for (const SectionName& section : reportSections()) {
        const Row row{section, new QCheckBox(literalButtonText(qtText(section.title))), makeButton("link", "")};
        setRole(*row.included, "check");
        row.included->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        row.included->setToolTip(section.optional ? "" : "A report without this would mislead.");
        row.link->setAccessibleName("Go to " + qtText(section.title));
        connect(row.included, &QCheckBox::clicked, this, &SectionList::save);
        connect(row.link, &QPushButton::clicked, this, [this, at = rows_.size()] { emit pageWanted(rows_[at].page); });
        QHBoxLayout* line = makeRow(6);
        line->addWidget(row.included, 1);
        line->addWidget(row.link);
        column->addLayout(line);
        rows_.push_back(row);
    }
    column->addSpacing(8);
    column->addWidget(new Paragraph("small", Tone::Muted,
                                    "A section that is left out, or has nothing to show, becomes a line under "
                                    "“What was not tested”."));
    connect(book_, &TermBook::edited, this, &SectionList::follow);
    follow();
}

void SectionList::follow()
{
    const std::vector<std::string> leftOut = leftOutOf(*book_);
    for (const Row& row : rows_) {
        row.included->setChecked(std::ranges::count(leftOut, row.section.name) == 0);
        row.included->setEnabled(row.section.optional && book_->obstacle().empty());
    }
}

void SectionList::save()
{
    std::vector<std::string> leftOut = leftOutOf(*book_);
    for (const Row& row : rows_) {
        std::erase(leftOut, row.section.name);
        if (!row.included->isChecked()) {
            leftOut.emplace_back(row.section.name);
        }
    }
    book_->set({.table = "report"}, {{"without", join(leftOut, ", ")}});
}

void SectionList::setPages(const Pages& pages)
{
    for (Row& row : rows_) {
        row.page = pages.pageOf(row.section.name);
        const QString absence = row.included->isChecked() ? "empty" : "left out";
        row.link->setText(row.page < 0 ? absence : QString("p. %1").arg(row.page + 1));
        row.link->setEnabled(row.page >= 0);
    }
}

} // namespace fg
