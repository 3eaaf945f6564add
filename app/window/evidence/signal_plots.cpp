#include "app/window/evidence/signal_plots.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "plots/time_plot.h"

#include <set>

namespace fg {

SignalPlots::SignalPlots(TimeCursor& cursor)
    : cursor_(&cursor),
      workload_(new TimePlot(Unit::Nanoseconds, cursor)),
      signal_(new TimePlot(Unit::Number, cursor)),
      absence_(new Paragraph("text", Tone::Muted)),
      key_(new Line("small", Tone::Muted))
{
    QVBoxLayout* column = makeColumn(2, this);
    for (TimePlot* figure : {workload_, signal_}) {
        column->addWidget(figure, 1);
        connect(figure, &Chart::failed, this, &SignalPlots::failed);
    }
    absence_->setAlignment(Qt::AlignCenter);
    column->addWidget(absence_, 1);
    column->addWidget(key_);
    connect(&reader_, &Background::failed, this, [this](const QString& message) {
        const SignalFigure none{.absence = "This could not be read."};
        plot({none, none});
        emit failed(message);
    });
    clear();
}

void SignalPlots::read(const RunAspect& aspect, const SignalChoice& choice)
{
    reader_.request(
        [aspect, choice] { return readSignalFigures(aspect.evaluation, aspect.focus, choice, aspect.beside); },
        [this](const SignalFigures& figures) { plot(figures); });
}

void SignalPlots::clear()
{
    reader_.cancel();
    const SignalFigure waiting{.absence = "Reading…"};
    plot({waiting, waiting});
}

void SignalPlots::setMarks(std::vector<Mark> marks)
{
    workload_->setMarks(std::move(marks));
}

void SignalPlots::plot(const SignalFigures& figures)
{
    std::set<double> stops;
    for (const auto& [plot, figure] : {std::pair(workload_, &figures.workload), {signal_, &figures.signal}}) {
        plot->setTitle(qtText(figure->title));
        plot->setEmptyText(qtText(figure->absence));
        plot->setUnit(figure->unit);
        plot->plot(figure->series, cursor_->extent().from, cursor_->extent().to);
        for (const Series& series : figure->series) {
            std::ranges::transform(series.points, std::inserter(stops, stops.end()), &Point::x);
        }
    }
    std::vector<Mark> marks;
    marks.reserve(figures.signal.changes.size());
    for (const auto& [time, text] : figures.signal.changes) {
        marks.push_back({time, qtText(text)});
    }
    signal_->setMarks(std::move(marks));
    signal_->setHidden(figures.signal.title.empty());
    showText(*absence_, figures.signal.title.empty() ? qtText(figures.signal.absence) : QString());
    showText(*key_, figures.workload.series.size() > 1
                        ? "Beside the matched run of " + qtText(figures.workload.series.back().name) + "."
                        : QString());
    if (isVisible()) {
        cursor_->setStops({stops.begin(), stops.end()});
    }
}

} // namespace fg
