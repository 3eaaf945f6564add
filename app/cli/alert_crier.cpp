#include "app/cli/alert_crier.h"

#include "core/measure/text.h"
#include "core/query/live.h"

#include <fmt/core.h>

#include <condition_variable>
#include <mutex>

namespace fg {
namespace {

using Say = std::function<void(const std::string&)>;

void tellNews(const LiveView& view, std::set<std::string>& told, const Say& say)
{
    for (const Alert& alert : view.alerts) {
        const std::string ofAnyRepeat = alert.source.substr(0, alert.source.rfind(" · repeat "));
        if (alert.kind != Alert::Kind::Note && told.insert(alert.code + ofAnyRepeat).second) {
            say(printable(fmt::format("alert      {}: {}. {}", alert.source, alert.heading, alert.detail)));
        }
    }
}

void cry(const std::filesystem::path& evaluation, const std::atomic<RunId>& run, const Say& say,
         const std::stop_token& stop)
{
    LiveReader reader(evaluation);
    std::set<std::string> told;
    std::mutex mutex;
    std::condition_variable_any sleeper;
    std::unique_lock lock(mutex);
    Duration pause = 1s;
    for (bool last = false; !last;) {
        last = sleeper.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });
        const Duration began = monotonicNow();
        try {
            if (const RunId id = run; id != 0) {
                tellNews(reader.read({.run = id, .figures = false, .nodes = false}), told, say);
            }
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): no failure to read may end the plan.
        }
        // This machine may be a node too.
        pause = std::max<Duration>(1s, 50 * (monotonicNow() - began));
    }
}

} // namespace

AlertCrier::AlertCrier(const std::filesystem::path& evaluation, Conduct& conduct)
    : thread_(
          [this, evaluation, say = conduct.onNotice](const std::stop_token& stop) { cry(evaluation, run_, say, stop); })
{
    conduct.onStatus = [this, show = conduct.onStatus](const Status& status) {
        if (status.run) {
            run_ = *status.run;
        }
        show(status);
    };
}

} // namespace fg
