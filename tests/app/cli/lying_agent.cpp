// An agent whose frames are sound and whose story is not. LIE says what it does when a run starts.
#include "core/wire/frames.h"
#include "core/wire/watch_codec.h"

#include <unistd.h>

#include <array>
#include <cstdlib>

using namespace fg;

namespace {

std::vector<wire::Report> idleUntil(RunTime end, std::uint64_t id)
{
    std::vector<wire::Report> reports;
    for (std::int64_t tick = 0; tick * 1s < end; ++tick) {
        reports.emplace_back(Interval{.tick = tick, .length = std::min<Duration>(1s, end - (tick * 1s))});
    }
    reports.emplace_back(wire::Finished{id});
    return reports;
}

std::vector<wire::Report> lie(std::string_view kind, std::uint64_t id)
{
    const std::map<std::string_view, RunTime> ends{{"stops short", 500ms}, {"goes on", 2500ms}, {"races ahead", 10min}};
    if (const auto end = ends.find(kind); end != ends.end()) {
        return idleUntil(end->second, id);
    }
    if (kind == "reports nothing") {
        return {};
    }
    if (kind == "finishes early") {
        return {wire::Finished{id}};
    }
    Interval tick{.tick = kind == "skips a tick" ? 1 : 0, .length = 1s};
    tick.ops["read"].errors = kind == "hides errors" ? 5 : 0;
    return {tick, wire::Finished{id}};
}

std::vector<wire::Report> lieAboutBeats(std::string_view kind, std::uint64_t id)
{
    wire::BeatPacker packer;
    const auto beat = [&](std::int64_t number, Duration length) {
        return wire::Sampled{.id = id, .beat = packer.pack({number, length, {{{"made.up", ""}, 1}}})};
    };
    std::vector<wire::Report> reports{wire::Profiled{id, {{"made.up", "\x1b[2J"}}}, beat(0, 1s)};
    const std::map<std::string_view, wire::Sampled> lies{{"beats twice", beat(0, 1s)},
                                                         {"beats ahead", beat(600, 1s)},
                                                         {"beats too long", beat(1, 2s)},
                                                         {"beats noise", {.id = id, .beat = "noise"}}};
    if (const auto found = lies.find(kind); found != lies.end()) {
        reports.emplace_back(found->second);
    } else {
        reports = {wire::Sampled{.id = id, .over = true}};
    }
    return reports;
}

std::vector<wire::Report> answer(const wire::Request& request, std::string_view kind)
{
    if (const auto* ping = std::get_if<wire::Ping>(&request)) {
        return {wire::Pong{ping->sent, monotonicNow()}};
    }
    if (const auto* check = std::get_if<wire::Check>(&request)) {
        return {wire::Checked{.id = check->id}};
    }
    if (const auto* prepare = std::get_if<wire::Prepare>(&request)) {
        return {wire::Ready{.id = prepare->id, .facts = {{"steady.round_ns", "1000"}}}};
    }
    if (const auto* watch = std::get_if<wire::Watch>(&request); watch != nullptr && watch->id != wire::getReady) {
        return lieAboutBeats(kind, watch->id);
    }
    const auto* start = std::get_if<wire::Start>(&request);
    return start != nullptr ? lie(kind, start->id) : std::vector<wire::Report>{};
}

void serve(std::string_view kind)
{
    wire::FrameWriter writer;
    wire::FrameReader reader;
    std::string out = std::string(wire::preamble) + writer.frame(wire::Report(wire::Hello{wire::protocolVersion}));
    std::array<char, 4096> in{};
    for (ssize_t got = 0;
         write(STDOUT_FILENO, out.data(), out.size()) >= 0 && (got = read(STDIN_FILENO, in.data(), in.size())) > 0;) {
        out.clear();
        reader.feed({in.data(), static_cast<std::size_t>(got)});
        while (const std::optional<wire::Request> request = reader.nextRequest()) {
            if (std::holds_alternative<wire::Quit>(*request)) {
                return;
            }
            for (const wire::Report& report : answer(*request, kind)) {
                out += writer.frame(report);
            }
            if (std::holds_alternative<wire::Start>(*request) && kind == "babbles") {
                out = "Segmentation fault (core dumped)\n";
            }
        }
    }
}

} // namespace

int main()
{
    try {
        const char* kind = std::getenv("LIE");
        serve(kind != nullptr ? kind : "");
        return 0;
    } catch (const std::exception&) {
        return 1;
    }
}
