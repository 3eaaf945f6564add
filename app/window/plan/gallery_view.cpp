#include "app/window/plan/gallery_view.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QFileDialog>
#include <QStackedWidget>

namespace fg {

GalleryView::GalleryView()
{
    setAccessibleName("Gallery");
    setMinimumSize(660, 335);
    auto* group = new QButtonGroup(this);
    auto* shelves = new QStackedWidget;
    QVBoxLayout* tabs = makeColumn(0);
    tabs->addStrut(160);
    QHBoxLayout* row = makeRow(16, this);
    row->addLayout(tabs);
    for (const Shelf& shelf : gallery()) {
        QPushButton* tab = tabs_.emplace_back(makeButton("tab", qtText(shelf.title)));
        tab->setAccessibleName(qtText(shelf.title));
        tab->setCheckable(true);
        tab->setAutoDefault(false);
        group->addButton(tab, shelves->addWidget(makeShelf(tabs_.size() - 1)));
        tabs->addWidget(tab);
    }
    tabs->addStretch();
    row->addWidget(shelves, 1);
    tabs_.front()->setChecked(true);
    setFocusProxy(tabs_.front());
    connect(group, &QButtonGroup::idClicked, shelves, &QStackedWidget::setCurrentIndex);
}

QWidget* GalleryView::makeShelf(std::size_t shelf)
{
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(6, content);
    column->setContentsMargins(0, 4, 4, 0);
    column->addWidget(new Paragraph("text", Tone::Muted, qtText(gallery()[shelf].help)));
    for (const Offer& offer : gallery()[shelf].offers) {
        auto* box = new QCheckBox(literalButtonText(qtText(offer.name)));
        setRole(*box, "check");
        box->setAccessibleDescription(qtText(offer.help));
        box->setFixedWidth(170);
        connect(box, &QCheckBox::toggled, this, &GalleryView::countTicks);
        if (offer.file) {
            connect(box, &QCheckBox::clicked, this, [this, index = boxes_.size()] { askForFile(index); });
        }
        boxes_.push_back({shelf, offer, box});

        auto* help = new Paragraph("small", Tone::Muted, qtText(offer.help));
        help->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        QFrame* card = makeFrame("panel");
        QHBoxLayout* row = makeRow(8, card);
        row->setContentsMargins(12, 8, 12, 8);
        row->addWidget(box);
        row->addWidget(help, 1);
        column->addWidget(card);
    }
    column->addStretch();
    return makeScrolling(content);
}

void GalleryView::askForFile(std::size_t box)
{
    if (!boxes_[box].box->isChecked()) {
        boxes_[box].box->setText(literalButtonText(qtText(boxes_[box].offer.name)));
        return;
    }
    // It is ticked once there is a file.
    boxes_[box].box->setChecked(false);
    auto* dialog = new QFileDialog(this, "Choose a trace – feedgauge");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this, box](const QString& file) {
        QCheckBox& tick = *boxes_[box].box;
        boxes_[box].offer.file = pathOf(file).string();
        tick.setText(literalButtonText(
            tick.fontMetrics().elidedText(pathText(pathOf(file).filename()), Qt::ElideMiddle, tick.width() - 30)));
        tick.setChecked(true);
    });
    dialog->open();
}

void GalleryView::tick(const QString& name)
{
    for (const Box& each : boxes_) {
        if (qtText(each.offer.name) == name) {
            each.box->setChecked(true);
        }
    }
}

std::vector<Offer> GalleryView::ticked() const
{
    std::vector<Offer> offers;
    for (const Box& each : boxes_) {
        if (each.box->isChecked()) {
            offers.push_back(each.offer);
        }
    }
    return offers;
}

void GalleryView::countTicks()
{
    for (std::size_t shelf = 0; shelf < tabs_.size(); ++shelf) {
        const auto ticks = std::ranges::count_if(
            boxes_, [&](const Box& each) { return each.shelf == shelf && each.box->isChecked(); });
        tabs_[shelf]->setText(qtText(gallery()[shelf].title) + (ticks > 0 ? QString(" · %1").arg(ticks) : ""));
    }
    emit changed();
}

} // namespace fg
