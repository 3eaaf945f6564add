#include "app/window/sidebar.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/swatch.h"
#include "app/window/parts/text.h"

#include <QButtonGroup>
#include <QShortcut>
#include <QTextLayout>

namespace fg {
namespace {

constexpr int margin = 10;
constexpr int indent = 14;

QWidget* makeEntry(const CandidateEntry& candidate, std::size_t index)
{
    auto* entry = new QWidget;
    auto* grid = new QGridLayout(entry);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(7);
    grid->setVerticalSpacing(1);
    grid->addWidget(new Swatch(index), 0, 0);
    grid->addWidget(new Line("text", Tone::Plain, qtText(candidate.name)), 0, 1);
    if (candidate.simulated) {
        grid->addWidget(new Line("small", Tone::Warning, "simulated"), 1, 1);
    } else if (!candidate.fileSystem.empty()) {
        grid->addWidget(new Line("small", Tone::Muted, qtText(candidate.fileSystem)), 1, 1);
    }
    return entry;
}

} // namespace

Sidebar::Sidebar(QWidget* menu)
    : title_(new Line("small", Tone::Muted)),
      titleRest_(new Line("small", Tone::Muted)),
      pages_(new QButtonGroup(this)),
      tabs_(makeColumn(2)),
      legendHeading_(new Line("section", Tone::Muted, "CANDIDATES")),
      legend_(makeColumn(10))
{
    setRole(*this, "side");
    setAccessibleName("Sidebar");
    setFixedWidth(192);

    QVBoxLayout* names = makeColumn(0);
    names->setContentsMargins(indent, 0, 0, 0);
    QHBoxLayout* top = makeRow(4);
    top->addWidget(new Line("headline", Tone::Plain, "feedgauge"), 1);
    top->addWidget(menu);
    names->addLayout(top);
    names->addSpacing(4);
    names->addWidget(title_);
    names->addWidget(titleRest_);

    auto* candidates = new QWidget;
    QVBoxLayout* list = makeColumn(10, candidates);
    list->setContentsMargins(indent, 14, 0, 0);
    list->addWidget(legendHeading_);
    list->addLayout(legend_);
    list->addStretch();
    legendHeading_->hide();

    QVBoxLayout* column = makeColumn(14, this);
    column->setContentsMargins(margin, 20, margin, margin);
    column->addLayout(names);
    column->addLayout(tabs_);
    column->addWidget(makeScrolling(candidates), 1);

    connect(pages_, &QButtonGroup::idClicked, this, &Sidebar::pagePicked);
}

void Sidebar::addPage(const QString& name)
{
    const int page = tabs_->count();
    const QKeySequence keys(QString("Ctrl+%1").arg((page + 1) % 10));
    QPushButton* tab = makeButton("tab", name);
    tab->setCheckable(true);
    tab->setAccessibleName(name + " page");
    tab->setToolTip(keys.toString(QKeySequence::NativeText));
    tabs_->addWidget(tab);
    pages_->addButton(tab, page);
    connect(new QShortcut(keys, this), &QShortcut::activated, tab, &QPushButton::click);
}

void Sidebar::markPage(int page)
{
    pages_->button(page)->setChecked(true);
}

void Sidebar::setTitle(const QString& title)
{
    // Two lines, of which the second elides: a label that wraps cannot.
    title_->ensurePolished();
    QTextLayout layout(title, title_->font());
    layout.beginLayout();
    QTextLine first = layout.createLine();
    first.setLineWidth(width() - indent - (3 * margin));
    layout.endLayout();
    title_->setText(title.left(first.textLength()).trimmed());
    titleRest_->setText(title.mid(first.textLength()));
}

void Sidebar::setCandidates(const std::vector<CandidateEntry>& candidates)
{
    clearLayout(*legend_);
    legendHeading_->setHidden(candidates.empty());
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        legend_->addWidget(makeEntry(candidates[index], index));
    }
}

} // namespace fg
