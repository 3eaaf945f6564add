#include "app/window/evidence/run_heats.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "core/report/pins.h"
#include "plots/heat_plot.h"

namespace fg {

RunHeatsView::RunHeatsView(TimeCursor& cursor)
    : cursor_(&cursor),
      nodes_(new HeatPlot(cursor)),
      latency_(new HeatPlot(cursor)),
      caption_(new Line("small", Tone::Muted))
{
    QVBoxLayout* column = makeColumn(2, this);
    for (const auto& [map, shows] : {std::pair(nodes_, "run nodes"), {latency_, "run latency"}}) {
        column->addWidget(map, 1);
        map->setPinnable(true);
        connect(map, &Chart::pinWanted, this, [this, which = shows] { pin(which); });
        connect(map, &Chart::failed, this, &RunHeatsView::failed);
    }
    column->addWidget(caption_);
    connect(&pinner_, &Background::failed, this, &RunHeatsView::failed);
    connect(&reader_, &Background::failed, this, [this](const QString& message) {
        const RunHeats::Map none{.absence = "This could not be read."};
        plot({none, none});
        emit failed(message);
    });
}

void RunHeatsView::clear()
{
    reader_.cancel();
    pinner_.cancel();
    whole_.reset();
    shown_.reset();
    setAlerts({});
    const RunHeats::Map waiting{.absence = "Reading…"};
    plot({waiting, waiting});
}

void RunHeatsView::read(const std::filesystem::path& evaluation, const RunFocus& focus)
{
    evaluation_ = evaluation;
    RunFocus everything = focus;
    everything.window = cursor_->extent();
    const bool covered = shown_ && shown_->window.from <= focus.window.from && shown_->window.to >= focus.window.to;
    if (whole_ && whole_->first == everything && (focus == everything || !covered)) {
        shown_ = everything;
        plot(whole_->second);
    }
    if (shown_ == focus) {
        reader_.cancel();
        return;
    }
    reader_.request([evaluation, focus] { return readRunHeats(evaluation, focus); },
                    [this, focus, everything](RunHeats heats) {
                        shown_ = focus;
                        plot(heats);
                        if (focus == everything) {
                            whole_.emplace(focus, std::move(heats));
                        }
                    });
}

void RunHeatsView::plot(const RunHeats& heats)
{
    for (const auto& [figure, map] : {std::pair(nodes_, &heats.nodes), {latency_, &heats.latency}}) {
        figure->setTitle(qtText(map->title));
        figure->setEmptyText(qtText(map->absence));
        figure->plot(map->heat, cursor_->extent().from, cursor_->extent().to);
    }
    const std::vector<double>& edges =
        std::max(heats.nodes.heat.edges, heats.latency.heat.edges,
                 [](const auto& one, const auto& other) { return one.size() < other.size(); });
    cursor_->setStops({edges.begin() + (edges.empty() ? 0 : 1), edges.end()});
    caption_->setText(qtText(heats.caption));
}

void RunHeatsView::pin(const char* shows)
{
    if (shown_) {
        RunFocus focus = *shown_;
        focus.window = cursor_->window();
        pinner_.request([file = evaluation_, focus, shows] { return pinOf(file, focus, shows); },
                        [this](const Term& figure) { emit pinWanted(figure); });
    }
}

void RunHeatsView::setAlerts(std::vector<Mark> marks)
{
    nodes_->setMarks(std::move(marks));
}

void RunHeatsView::setNotes(std::span<const RunNote> notes)
{
    std::vector<Mark> marks;
    for (const RunNote& note : notes) {
        marks.push_back({toSeconds(note.at), qtText(note.text)});
    }
    latency_->setMarks(std::move(marks));
}

} // namespace fg
