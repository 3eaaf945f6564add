#include "app/window/pages/live_panel.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/text.h"
#include "app/window/results/card_view.h"
#include "app/window/results/time_plots.h"
#include "core/query/shown_stall.h"

namespace fg {
namespace {

constexpr int asideWidth = 424;

} // namespace

LivePanel::LivePanel(const Documents& documents, QWidget* queue)
    : documents_(&documents),
      plots_(new TimePlots),
      members_(new Picker("Member of the mix", asideWidth)),
      card_(new CardView)
{
    arrange(queue);
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &LivePanel::read);
    connect(members_, &QComboBox::activated, this, &LivePanel::read);
    connect(note_, &NoteField::added, this, &LivePanel::read);
    connect(note_, &NoteField::failed, this, &LivePanel::failed);
    connect(&reader_, &Background::failed, this, [this](const QString& message) {
        // What it had read so far may be of a file that is there no longer.
        live_.reset();
        clear("The run cannot be read.");
        emit lost(message);
    });
    reset();
}

void LivePanel::arrange(QWidget* queue)
{
    auto* aside = new QWidget;
    aside->setFixedWidth(asideWidth);
    QVBoxLayout* column = makeColumn(6, aside);
    column->setContentsMargins(0, 4, 0, 4);
    column->addWidget(title_);
    column->addWidget(members_);
    column->addWidget(card_);
    column->addWidget(new Line("heading", Tone::Plain, queue->accessibleName()));
    column->addWidget(queue, 1);
    QPushButton* thresholds = makeButton("link", "Thresholds…");
    connect(thresholds, &QPushButton::clicked, this, &LivePanel::thresholdsWanted);
    QHBoxLayout* heading = makeRow(8);
    heading->addWidget(new Line("heading", Tone::Plain, alerts_->accessibleName()), 1);
    heading->addWidget(thresholds);
    column->addLayout(heading);
    column->addWidget(alerts_, 1);
    column->addWidget(note_);
    title_->setElideMode(Qt::ElideMiddle);

    QVBoxLayout* figures = makeColumn(6);
    figures->addWidget(plots_, 1);
    figures->addWidget(nodes_);
    QHBoxLayout* row = makeRow(18, this);
    row->addLayout(figures, 1);
    row->addWidget(aside);
}

void LivePanel::reset()
{
    reader_.cancel();
    timer_.stop();
    run_.reset();
    live_.reset();
    alerts_->setNotes({});
    clear("A run is drawn here as it is measured.");
}

void LivePanel::clear(const QString& reason)
{
    plots_->clear(reason);
    nodes_->setView({});
    note_->setMoment(std::nullopt);
    showMembers({});
    title_->hide();
    card_->hide();
}

void LivePanel::showEvent(QShowEvent* /*event*/)
{
    read();
}

void LivePanel::resizeEvent(QResizeEvent* /*event*/)
{
    // By the window: this panel's own height follows from the tiles' when the page scrolls.
    nodes_->setRoom(window()->height() / 5);
}

void LivePanel::follow(const Status& status)
{
    if (status.run && status.run != run_) {
        run_ = status.run;
        read();
        emit runBegan();
    }
}

void LivePanel::read()
{
    if (!run_) {
        return;
    }
    timer_.stop();
    reading_.start();
    live_ = live_ ? live_ : std::make_shared<LiveReader>(documents_->evaluation());
    const LiveRequest request{.run = *run_, .member = members_->currentData().toUInt(), .figures = isVisible()};
    reader_.request([live = live_, request] { return live->read(request); },
                    [this](const LiveView& view) { showView(view); });
}

void LivePanel::showView(const LiveView& view)
{
    alerts_->setAlerts(view.alerts);
    note_->setMoment(NoteField::Moment{documents_->evaluation(), view.run, view.now});
    if (!view.nodes.tiles.empty()) {
        plots_->setPlots(view.plots, gpuKindsOn({&view.card, 1}).basis());
        nodes_->setView(view.nodes);
        showText(*title_, qtText(view.title));
        showMembers(view);
        card_->setCard(view.card);
        card_->show();
    }
    if (view.running) {
        // This machine may be a node too, so watching takes at most a quarter of one processor.
        timer_.start(std::clamp(3 * std::chrono::milliseconds(reading_.elapsed()), 500ms, 5000ms));
    }
}

void LivePanel::showMembers(const LiveView& view)
{
    members_->setHidden(view.members.empty());
    std::vector<PickerItem> items;
    items.reserve(view.members.size());
    for (const std::string& name : view.members) {
        items.push_back({qtText(name), static_cast<uint>(items.size())});
    }
    members_->setItems(items, view.member);
}

} // namespace fg
