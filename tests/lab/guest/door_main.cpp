// lab-door SOCKET WORD...: runs a line in the guest, joined to standard input and output as by ssh, but that the end
// of the input is not passed on. init.sh is the other end.
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "tests/lab/guest/socket.h"

#include <fmt/core.h>

#include <array>
#include <thread>

namespace fg::lab {
namespace {

/// Passes over whatever an earlier caller left unread.
bool hears(GuestSocket& port, std::string_view answer, Duration patience)
{
    while (const std::optional<std::string> line = port.line(patience)) {
        if (line->ends_with(answer)) {
            return true;
        }
    }
    return false;
}

void passInput(const GuestSocket& port)
try {
    std::array<char, 16 * kib> bytes{};
    for (ssize_t size = 0; (size = ::read(STDIN_FILENO, bytes.data(), bytes.size())) > 0;) {
        port.send({bytes.data(), static_cast<std::size_t>(size)});
    }
} catch (const std::exception&) {
    return; // The other thread meets the same end, and tells of it.
}

/// Gives the exit status, which the guest sends after `ending`, in one piece.
int passOutput(const GuestSocket& port, const std::string& ending)
{
    for (;;) {
        const std::string bytes = port.receive();
        const std::size_t end = std::min(bytes.find(ending), bytes.size());
        if (std::fwrite(bytes.data(), 1, end, stdout) != end || std::fflush(stdout) != 0) {
            return 1;
        }
        if (end < bytes.size()) {
            return std::stoi(bytes.substr(end + ending.size()));
        }
    }
}

[[noreturn]] void call(const std::string& socket, const std::string& command)
{
    GuestSocket port(socket);
    const std::string word = randomUuid();
    do {
        port.send(fmt::format("\nknock {}\n", word));
    } while (!hears(port, "open " + word, 1s));
    port.send(fmt::format("run {} {}\n", word, command));
    hears(port, "running " + word, 1h);
    std::thread(passInput, std::cref(port)).detach();
    std::_Exit(passOutput(port, fmt::format("ended {} ", word)));
}

} // namespace
} // namespace fg::lab

int main(int argc, char** argv)
try {
    if (argc < 3) {
        fmt::print(stderr, "Usage: lab-door SOCKET WORD...\n");
        return 2;
    }
    fg::lab::call(argv[1], fg::join(std::vector<std::string>(argv + 2, argv + argc), " "));
} catch (const std::exception& error) {
    fmt::print(stderr, "lab-door: {}\n", error.what());
    return 255;
}
