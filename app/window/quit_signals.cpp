#include "app/window/quit_signals.h"

#include <sys/eventfd.h>

#include <csignal>

namespace fg {
namespace {

volatile std::sig_atomic_t eventToRaise = -1;
volatile std::sig_atomic_t lastSignal = 0;

void raiseEvent(int signal)
{
    lastSignal = signal;
    ::eventfd_write(eventToRaise, 1);
}

void handleWith(void (*handler)(int))
{
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    for (const int signal : {SIGINT, SIGTERM}) {
        ::sigaction(signal, &action, nullptr);
    }
}

} // namespace

QuitSignals::QuitSignals(const std::function<void()>& quit)
    : event_(::eventfd(0, EFD_CLOEXEC)), notifier_(event_.get(), QSocketNotifier::Read)
{
    QObject::connect(&notifier_, &QSocketNotifier::activated, [this, quit] {
        notifier_.setEnabled(false);
        status_ = 128 + lastSignal;
        quit();
    });
    eventToRaise = event_.get();
    handleWith(raiseEvent);
}

QuitSignals::~QuitSignals()
{
    handleWith(SIG_DFL);
}

} // namespace fg
