#include "tests/lab/behaviour.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <variant>

namespace fg::lab {
namespace {

struct Field {
    std::string_view name;
    std::string_view example;
    std::variant<std::string Behaviour::*, Duration Behaviour::*, double Behaviour::*, bool Behaviour::*,
                 std::optional<Bytes> Behaviour::*>
        member;
    std::string_view help;
};

constexpr std::array fields{
    Field{"only", "=node4", &Behaviour::only, "apply this rule only to paths that contain the text"},
    Field{"read-latency", "=2ms", &Behaviour::readLatency, "the time that each read takes"},
    Field{"write-latency", "=5ms", &Behaviour::writeLatency, "the time that each write takes"},
    Field{"writes-delay-reads", "=65ms", &Behaviour::readLatencyUnderWrites,
          "the least that a read takes while any write is served"},
    Field{"sync-latency", "=20ms", &Behaviour::syncLatency, "the time that each fsync takes"},
    Field{"open-latency", "=5ms", &Behaviour::openLatency, "the time that each open takes"},
    Field{"tail-share", "=0.01", &Behaviour::tailShare, "exactly this share of reads and writes, evenly spaced, ..."},
    Field{"tail-latency", "=50ms", &Behaviour::tailLatency, "... takes this long instead"},
    Field{"bandwidth", "=50MB", &Behaviour::bandwidth, "bytes per second, for all reads and writes together"},
    Field{"freeze", "=2s", &Behaviour::freeze, "answer nothing for this long from now, or until the next rules"},
    Field{"fail-reads", "", &Behaviour::failReads, "reads give EIO"},
    Field{"fail-writes", "", &Behaviour::failWrites, "writes and fsync give EIO"},
    Field{"corrupt-reads", "", &Behaviour::corruptReads, "one bit is wrong in every 512 bytes read"},
    Field{"zero-reads", "", &Behaviour::zeroReads, "reads return zeros"},
    Field{"misplace-reads", "", &Behaviour::misplaceReads, "reads return what lies 4 KiB earlier, or else later"},
    Field{"drop-writes", "", &Behaviour::dropWrites, "writes succeed, but change nothing"},
    Field{"longest-transfer", "=4KiB", &Behaviour::longestTransfer, "longer reads and writes come up short"},
    Field{"refuse-direct", "", &Behaviour::refuseDirect, "opening with O_DIRECT gives EINVAL"},
    Field{"read-only", "", &Behaviour::readOnly, "every change gives EROFS"},
    Field{"free-space", "=1GiB", &Behaviour::freeSpace, "files can grow by this much from now, then ENOSPC"},
    Field{"reported-space", "=1TiB", &Behaviour::reportedSpace, "the free space that statfs claims, true or not"},
    Field{"log", "", &Behaviour::log, "print each read, write and fsync: offset, bytes, start, end and path"},
};

std::string spellValue(const std::string& text)
{
    return "=" + text;
}

std::string spellValue(Duration duration)
{
    return "=" + fg::spell(duration);
}

std::string spellValue(double share)
{
    return fmt::format("={}", share);
}

std::string spellValue(bool /*set*/)
{
    return "";
}

std::string spellValue(std::optional<Bytes> size)
{
    return "=" + fg::spell(size.value_or(Bytes{}));
}

void parseValue(std::string_view text, std::string& value)
{
    value = text;
}

void parseValue(std::string_view text, Duration& value)
{
    value = parseDuration(text);
}

void parseValue(std::string_view text, double& value)
{
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    const bool isShare = error == std::errc() && end == text.end() && value >= 0 && value <= 1;
    if (!isShare) {
        throw BadInput(fmt::format("{} is no share. Give a number from 0 to 1.", quote(text)));
    }
}

void parseValue(std::string_view text, bool& value)
{
    if (!text.empty()) {
        throw BadInput(fmt::format("a switch takes no value. Leave {} out.", quote(text)));
    }
    value = true;
}

void parseValue(std::string_view text, std::optional<Bytes>& value)
{
    value = parseBytes(text);
}

void parseSetting(std::string_view word, Behaviour& behaviour)
{
    const std::string_view name = word.substr(0, word.find('='));
    const std::string_view value = word.substr(std::min(name.size() + 1, word.size()));
    const auto* field = std::ranges::find(fields, name, &Field::name);
    if (field == fields.end()) {
        throw BadInput(fmt::format("there is no setting {}. See --help.", quote(name)));
    }
    std::visit([&](auto member) { parseValue(value, behaviour.*member); }, field->member);
    if (behaviour.bandwidth == Bytes{0}) {
        throw BadInput("a bandwidth of zero passes nothing. Use freeze.");
    }
}

} // namespace

std::string spell(std::span<const Behaviour> behaviours)
{
    const Behaviour plain;
    std::vector<std::string> words;
    for (const Behaviour& behaviour : behaviours) {
        if (&behaviour != behaviours.data()) {
            words.emplace_back("+");
        }
        for (const Field& field : fields) {
            const auto add = [&](auto member) {
                if (behaviour.*member != plain.*member) {
                    words.push_back(std::string(field.name) + spellValue(behaviour.*member));
                }
            };
            std::visit(add, field.member);
        }
    }
    return join(words, " ");
}

std::vector<Behaviour> parseBehaviours(std::string_view line)
{
    std::vector<Behaviour> behaviours(1);
    for (const std::string_view word : split(trim(line), ' ')) {
        if (word == "+") {
            behaviours.emplace_back();
        } else if (!word.empty()) {
            parseSetting(word, behaviours.back());
        }
    }
    return behaviours;
}

std::string describeBehaviour()
{
    std::string text;
    for (const Field& field : fields) {
        text += fmt::format("  {:<25}{}\n", std::string(field.name).append(field.example), field.help);
    }
    return text;
}

} // namespace fg::lab
