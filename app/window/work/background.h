#pragma once

#include <QObject>

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace fg {

/// Does slow reads away from the window's thread, one at a time. Only the newest request is answered: an older one
/// is skipped if it has not begun, and its result or error is dropped if it has.
class Background : public QObject {
    Q_OBJECT

public:
    Background();

    /// `read` runs on another thread, so it must own what it uses. `use` gets its result on this one.
    template <class Read, class Use>
    void request(Read read, Use use)
    {
        submit([read = std::move(read), use = std::move(use)]() -> Answer {
            return [result = std::make_shared<decltype(read())>(read()), use] { use(std::move(*result)); };
        });
    }

    /// Drops the answer that is awaited.
    void cancel();
    [[nodiscard]] bool busy() const { return busy_; }

signals:
    /// In place of an answer, when `read` threw.
    void failed(const QString& message);

private:
    using Answer = std::function<void()>;
    using Request = std::function<Answer()>;

    void submit(Request request);
    void serve(const std::stop_token& stop);
    Answer answerTo(const Request& request);
    void deliver(std::uint64_t number, const Answer& answer);

    bool busy_ = false;
    std::mutex mutex_;
    std::condition_variable_any requested_;
    Request waiting_;
    std::uint64_t newest_ = 0;
    /// Last, so that it is joined before the rest goes.
    std::jthread thread_;
};

} // namespace fg
