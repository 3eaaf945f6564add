#include "core/measure/text.h"
#include "core/wire/codec.h"
#include "core/wire/fault_json.h"
#include "core/wire/peer_json.h"
#include "core/wire/watch_json.h"

#include <algorithm>
#include <array>

namespace fg::wire {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, path, node, disposable, scratch, stream, bucket)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, kind, settings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ping, sent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Check, id, target, workloads, nodeCounts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Meet, id, target, nodes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Prepare, id, target, workload, seed, interval, allowance, node, nodes, jobSeed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Peer, node, token, key)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Proceed, id, peers, shared)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Start, id, zero, stream, toleratesErrors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stop, at, orderly)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Clean, id, target, scratchOnly)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Quit, tidy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attach, from, patience, alias)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hold, run)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Standing, agent, served, requestsHeard, oldestReport, reportsMade, clock, run,
                                   runsFirstReport, started, zero, stopped, orderlyEnd)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hello, protocol, facts, standing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pong, sent, agentClock, requestsHeard)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, id, activity, doneBytes, totalBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checked, id, facts, fileSystem, freeBytes, neededBytes, freeFiles, neededFiles)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Paused, id, token, key, seesAll, unseen)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ready, id, facts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, id, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finished, id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cleaned, id, freedBytes)

namespace {

using nlohmann::json;

// In the order of the variants' alternatives.
constexpr std::array requestTypes{"ping",    "check",  "prepare", "start",  "stop",   "clean", "quit",  "meet",
                                  "proceed", "listen", "join",    "inject", "attach", "hold",  "watch", "unwatch"};
constexpr std::array reportTypes{"hello",   "pong",   "progress",  "checked", "ready", "failure", "finished",
                                 "cleaned", "paused", "listening", "joined",  "fault", "crowded"};
static_assert(requestTypes.size() + 1 == std::variant_size_v<Request>, "a script is packed");
static_assert(reportTypes.size() + 3 == std::variant_size_v<Report>, "intervals and telemetry are packed");

template <class Message>
constexpr bool hasFields = std::is_constructible_v<json, Message>;

template <class Variant, std::size_t Count>
std::string write(const Variant& message, const std::array<const char*, Count>& types)
{
    json object = std::visit(
        []<class Message>(const Message& fields) {
            if constexpr (hasFields<Message>) {
                return json(fields);
            } else {
                return json::object();
            }
        },
        message);
    object["type"] = types.at(message.index());
    return object.dump(-1, ' ', false, json::error_handler_t::replace);
}

/// The library converts numbers as C++ does, so -1 would arrive as the largest size.
void refuseWrappedNumbers(const json& sent, const json& understood)
{
    for (const auto& [key, value] : understood.items()) {
        if (value.is_number() && value.dump() != sent.at(key).dump()) {
            throw Error("a number is out of range");
        }
    }
}

template <class Variant, std::size_t Index = 0, std::size_t Count>
Variant read(const json& object, const std::array<const char*, Count>& types)
{
    if constexpr (Index == Count) {
        throw Error("a message is of an unknown type");
    } else {
        using Message = std::variant_alternative_t<Index, Variant>;
        if (object.at("type") != types[Index]) {
            return read<Variant, Index + 1>(object, types);
        }
        if constexpr (hasFields<Message>) {
            auto message = object.get<Message>();
            refuseWrappedNumbers(object, message);
            return message;
        } else {
            return Message{};
        }
    }
}

template <class Variant, std::size_t Count>
Variant parse(std::string_view text, const std::array<const char*, Count>& types, bool makePrintable)
{
    const auto guard = [makePrintable](int depth, json::parse_event_t event, json& value) {
        const bool isKey = event == json::parse_event_t::key;
        if (depth > 8 || value.is_number_float() ||
            (isKey && value != printable(value.get_ref<const std::string&>(), 64))) {
            throw Error("a message is malformed");
        }
        if (makePrintable && !isKey && value.is_string()) {
            value = printable(value.get_ref<const std::string&>());
        }
        return true;
    };
    try {
        return read<Variant>(json::parse(text, guard), types);
    } catch (const json::exception&) {
        throw Error("a message is malformed");
    }
}

} // namespace

std::string toJson(const Request& request)
{
    return write(request, requestTypes);
}

std::string toJson(const Report& report)
{
    return write(report, reportTypes);
}

Request requestFromJson(std::string_view text)
{
    return parse<Request>(text, requestTypes, false);
}

Report reportFromJson(std::string_view text)
{
    return parse<Report>(text, reportTypes, true);
}

} // namespace fg::wire
