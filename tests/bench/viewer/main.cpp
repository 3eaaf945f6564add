// viewer FILE BEGAN [SPIKE]: opens an evaluation in the real window, uses it with mouse and keys, and prints what that
// took, a name and a number on each line. BEGAN is the monotonic clock when it was started, SPIKE a spike's time in
// seconds.

#include "app/window/main_window.h"
#include "app/window/pages/compare_page.h"
#include "app/window/replay/scrubber.h"
#include "app/window/results/compare_sheet.h"
#include "plots/marker.h"
#include "tests/app/window/driving.h"
#include "tests/lab/files.h"

#include <QApplication>
#include <QThread>

#include <fmt/core.h>

using namespace fg;
using namespace fg::test;

namespace {

/// Adds up the time that the window's thread spends on events: input, answers from other threads, layout and painting.
class TimedApplication : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override
    {
        if (QThread::currentThread() != thread()) {
            return QApplication::notify(receiver, event);
        }
        const Duration began = monotonicNow();
        ++depth_;
        const bool handled = QApplication::notify(receiver, event);
        busy_ += --depth_ == 0 ? monotonicNow() - began : 0ns;
        return handled;
    }

    Duration takeBusy() { return std::exchange(busy_, 0ns); }

private:
    int depth_ = 0;
    Duration busy_{};
};

void pass(Duration time)
{
    QEventLoop loop;
    QTimer::singleShot(std::chrono::ceil<std::chrono::milliseconds>(time), Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

void waitUntil(const std::function<bool()>& done)
{
    for (const Duration began = monotonicNow(); !done(); pass(1ms)) {
        if (monotonicNow() - began > 60s) {
            throw std::runtime_error("the window did not answer within a minute");
        }
    }
}

void report(const std::string& name, std::vector<Duration> times)
{
    std::ranges::sort(times);
    fmt::print("{}.median {}\n{}.longest {}\n", name, times.at(times.size() / 2).count(), name, times.back().count());
}

class Viewer {
public:
    explicit Viewer(TimedApplication& application) : application_(&application) {}

    void open(const std::filesystem::path& file, Duration began)
    {
        window_.setGeometry(0, 0, 1366, 768);
        window_.open(file);
        window_.show();
        waitUntil([&] {
            const QList<TimePlot*> plots = allInSight<TimePlot>(window_);
            plot_ = plots.isEmpty() ? nullptr : plots.front();
            return plot_ != nullptr && plot_->hasValues() && plot_->replots() > 0;
        });
        fmt::print("open {}\n", (monotonicNow() - began).count());
        page_ = window_.findChild<ComparePage*>();
        cursor_ = page_->findChild<TimeCursor*>();
        window_.activateWindow();
        settle();
        fmt::print("whole {}\n", (monotonicNow() - began).count());
    }

    /// Whether the first candidate's colour reaches half a second there, on the screen.
    void lookForSpike(double time) const
    {
        const QImage picture = plot_->grab().toImage();
        const QPoint place = plot_->positionOf({time, 0.5e9}).toPoint();
        const QColor wanted = candidateColour(0);
        bool seen = false;
        for (int x = place.x() - 2; x <= place.x() + 2; ++x) {
            const QColor found = picture.pixelColor(x, place.y());
            seen = seen || std::abs(found.red() - wanted.red()) + std::abs(found.blue() - wanted.blue()) < 80;
        }
        fmt::print("spike {:d}\n", seen && place.y() > plot_->area().top());
    }

    void select()
    {
        std::vector<Duration> times;
        const QRect area = plot_->area();
        for (int round = 0; round < 9; ++round) {
            const QString before = textOf(*page_->findChild<CardGrid*>());
            const QPoint end = area.center() + QPoint(area.width() * (round + 1) / 21, 0);
            QTest::mousePress(plot_, Qt::LeftButton, {}, area.center() - QPoint(area.width() * (round + 2) / 23, 0));
            QTest::mouseMove(plot_, end);
            const Duration began = monotonicNow();
            QTest::mouseRelease(plot_, Qt::LeftButton, {}, end);
            waitUntil([&] { return textOf(*page_->findChild<CardGrid*>()) != before; });
            QApplication::processEvents();
            times.push_back(monotonicNow() - began);
            settle();
            cursor_->undo();
            settle();
        }
        report("select", times);
    }

    void zoom()
    {
        const int before = plot_->replots();
        frames("zoom", 240, [&](int frame) {
            const QPointF place = plot_->area().center();
            // In and out again, slowly enough at times for finer ticks to arrive.
            QWheelEvent wheel(place, plot_->mapToGlobal(place), {}, {0, frame % 120 < 60 ? 60 : -60}, {},
                              Qt::ControlModifier, Qt::NoScrollPhase, false);
            QApplication::sendEvent(plot_, &wheel);
            if (frame % 20 == 19) {
                pass(100ms);
            }
        });
        if (plot_->replots() - before < 200) {
            throw std::runtime_error("too few zoom steps were drawn for their median to mean anything");
        }
        cursor_->select(std::nullopt);
        settle();
    }

    void scrub()
    {
        auto& track = find<Scrubber>(window_, "Replay position");
        const auto placeAt = [&](int frame) { return track.positionOf(cursor_->extent().to * frame / 200); };
        QTest::mousePress(&track, Qt::LeftButton, {}, placeAt(0));
        frames("scrub", 200, [&](int frame) { QTest::mouseMove(&track, placeAt(frame)); });
        QTest::mouseRelease(&track, Qt::LeftButton, {}, placeAt(200));
        click(window_, "End the replay");
        settle();
    }

    void replay()
    {
        QTest::keyClick(&find(window_, "Speed"), Qt::Key_End);
        click(window_, "Play");
        std::vector<Duration> times;
        application_->takeBusy();
        // The clock's event is still running here, and its time goes to the next frame.
        const auto counting =
            QObject::connect(cursor_, &TimeCursor::moved, cursor_, [&] { times.push_back(application_->takeBusy()); });
        pass(5s);
        QObject::disconnect(counting);
        fmt::print("replay.rate {}\n", times.size() / 5);
        report("replay", times);
    }

private:
    void settle() const
    {
        waitUntil([&] { return !page_->busy(); });
        pass(30ms);
    }

    void frames(const std::string& name, int count, const std::function<void(int)>& input)
    {
        std::vector<Duration> times;
        for (int frame = 0; frame < count; ++frame) {
            application_->takeBusy();
            input(frame);
            pass(16ms);
            times.push_back(application_->takeBusy());
        }
        report(name, times);
    }

    TimedApplication* application_;
    MainWindow window_;
    ComparePage* page_ = nullptr;
    TimeCursor* cursor_ = nullptr;
    TimePlot* plot_ = nullptr;
};

} // namespace

int main(int argc, char** argv)
{
    const std::vector<std::string> words(argv, argv + argc);
    TimedApplication application(argc, argv);
    adoptLook();
    Viewer viewer(application);
    viewer.open(words.at(1), Duration(std::stoll(words.at(2))));
    if (words.size() < 4) {
        return 0;
    }
    viewer.lookForSpike(std::stod(words.at(3)));
    viewer.select();
    viewer.zoom();
    viewer.scrub();
    viewer.replay();
    const std::string status = lab::readFile("/proc/self/status");
    fmt::print("memory {}\n", kib * std::stoll(status.substr(status.find("VmHWM:") + 6)));
}
