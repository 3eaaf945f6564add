#pragma once

#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <stop_token>
#include <string>
#include <string_view>

namespace fg::remote {

enum class StreamState : std::uint8_t {
    Open,
    /// The command closed its output.
    Ended,
    /// The connection that carried it failed.
    Broken,
};

/// The standard streams of a command on a node. No call blocks, and one thread calls at a time.
class Transport : Immovable {
public:
    virtual ~Transport() = default;

    /// How many of the bytes were taken. Writing can also take bytes in, so read before waiting again.
    virtual std::size_t write(std::string_view bytes) = 0;
    /// Appends a bounded amount of what has arrived. The last bytes may come with the end.
    virtual StreamState read(std::string& into) = 0;

    /// Write and read again when this is readable or, if `wantsToWrite`, writable.
    [[nodiscard]] virtual int descriptor() const = 0;
    [[nodiscard]] virtual bool wantsToWrite() const = 0;

    /// The end of what the command wrote to its standard error since the last call.
    std::string takeErrors();

protected:
    void noteErrors(std::string_view bytes);

private:
    std::string errors_;
};

/// For a message: ` It said "..."`, with the end of `text` made safe to print, or nothing if it is blank.
std::string lastWords(std::string_view text);

/// When one step of connecting is to be given up.
struct Deadline {
    Deadline(Duration patience, std::stop_token token);

    /// Throws Cancelled once the user has asked to stop.
    [[nodiscard]] bool passed() const;
    void renew();

    Duration allowed;
    Duration at;
    std::stop_token stop;
};

/// How long a connecting thread waits before it looks at its stop token again.
inline constexpr std::chrono::milliseconds stopCheck{50};

/// Waits for poll's `events`. False if the deadline passes first.
bool awaitDescriptor(int descriptor, short events, const Deadline& deadline);
bool awaitTransport(const Transport& transport, const Deadline& deadline);

} // namespace fg::remote
