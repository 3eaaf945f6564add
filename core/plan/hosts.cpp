#include "core/plan/hosts.h"

#include "core/measure/text.h"
#include "core/plan/plan.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace fg {
namespace {

constexpr std::size_t longestHost = 200; // With a suffix, it must still fit in a file name.
constexpr std::string_view example = "Write it like \"gpu[01-08]\" or \"gpu[1-3,7]\".";

/// "01-08" in brackets.
struct Span {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::size_t width = 0;
};

/// Plain text, and the brackets that follow it, if any.
struct Piece {
    std::string text;
    std::vector<Span> spans;
};

using Pattern = std::vector<Piece>;

bool isIpv6(std::string_view text)
{
    in6_addr address{};
    return inet_pton(AF_INET6, std::string(text.substr(0, text.find('%'))).c_str(), &address) == 1;
}

std::uint64_t parseBound(std::string_view digits, std::string_view whole)
{
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error == std::errc::invalid_argument || end != digits.end()) {
        throw BadInput(
            fmt::format("the brackets in {} must hold numbers, ranges and commas. {}", quote(whole), example));
    }
    if (error != std::errc{}) {
        throw BadInput(
            fmt::format("a number in {} is too large; a plan can have {} nodes. {}", quote(whole), mostNodes, example));
    }
    return value;
}

Span parseSpan(std::string_view text, std::string_view whole)
{
    const std::size_t dash = text.find('-');
    const std::string_view first = trim(text.substr(0, dash));
    const std::string_view last = dash == std::string_view::npos ? first : trim(text.substr(dash + 1));
    const Span span{parseBound(first, whole), parseBound(last, whole), first.size()};
    if (span.last < span.first) {
        throw BadInput(fmt::format("the range in {} runs backwards. Put the lower number first.", quote(whole)));
    }
    if (last.size() != std::max(first.size(), std::to_string(span.last).size())) {
        throw BadInput(fmt::format("the ends of the range in {} differ in their leading zeros. Write both as in the "
                                   "hosts' names: [01-08] or [1-8].",
                                   quote(whole)));
    }
    return span;
}

Piece parsePiece(std::string_view before, std::string_view inside, std::string_view whole)
{
    Piece piece{std::string(before), {}};
    if (isIpv6(inside)) {
        piece.text.append(inside);
        return piece;
    }
    for (const std::string_view span : split(inside, ',')) {
        piece.spans.push_back(parseSpan(span, whole));
    }
    return piece;
}

/// One pattern for each item of the comma list.
std::vector<Pattern> parsePatterns(std::string_view whole)
{
    std::vector<Pattern> patterns(1);
    std::string_view rest = trim(whole);
    for (std::size_t at = rest.find_first_of("[],"); at != std::string_view::npos; at = rest.find_first_of("[],")) {
        const std::string_view before = rest.substr(0, at);
        if (rest[at] == ',') {
            patterns.back().push_back({std::string(before.substr(0, before.find_last_not_of(' ') + 1)), {}});
            patterns.emplace_back();
            rest = trim(rest.substr(at + 1));
            continue;
        }
        const std::size_t close = rest.find_first_of("[]", at + 1);
        if (rest[at] == ']' || close == std::string_view::npos || rest[close] == '[') {
            throw BadInput(fmt::format("the brackets in {} do not pair up. {}", quote(whole), example));
        }
        patterns.back().push_back(parsePiece(before, rest.substr(at + 1, close - at - 1), whole));
        rest.remove_prefix(close + 1);
    }
    patterns.back().push_back({std::string(rest), {}});
    return patterns;
}

/// Exact up to the limit, and some number above it otherwise.
std::size_t countHosts(const std::vector<Pattern>& patterns)
{
    std::size_t total = 0;
    for (const Pattern& pattern : patterns) {
        std::size_t product = 1;
        for (const Piece& piece : pattern) {
            std::size_t choices = piece.spans.empty() ? 1 : 0;
            for (const Span& span : piece.spans) {
                choices += std::min<std::size_t>(span.last - span.first, mostNodes) + 1;
            }
            product = std::min(product * choices, mostNodes + 1);
        }
        total += product;
    }
    return total;
}

std::vector<std::string> extend(const std::vector<std::string>& starts, const Piece& piece)
{
    std::vector<std::string> longer;
    const auto add = [&](std::string host) {
        if (host.size() > longestHost) {
            throw BadInput(
                fmt::format("{} is longer than {} characters. Give the host a short alias in the ssh config.",
                            quote(host), longestHost));
        }
        longer.push_back(std::move(host));
    };
    for (const std::string& start : starts) {
        if (piece.spans.empty()) {
            add(start + piece.text);
        }
        for (const Span& span : piece.spans) {
            for (std::uint64_t step = 0; step <= span.last - span.first; ++step) {
                add(fmt::format("{}{}{:0{}}", start, piece.text, span.first + step, span.width));
            }
        }
    }
    return longer;
}

void checkWord(std::string_view word, std::string_view alsoAllowed, std::string_view host)
{
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789._-";
    if (word.empty()) {
        throw BadInput(
            fmt::format("a name is missing in {}. Write it like \"gpu01\" or \"alice@gpu01\".", quote(host)));
    }
    if (word[0] == '-' || word[0] == '.') {
        throw BadInput(fmt::format("{} starts with a dash or a dot, as no name does. Remove it.", quote(word)));
    }
    if (word.find(' ') != std::string_view::npos) {
        throw BadInput(fmt::format("{} has a space in it. Put commas between hosts.", quote(host)));
    }
    if (lowerCase(word).find_first_not_of(std::string(plain).append(alsoAllowed)) != std::string::npos) {
        throw BadInput(fmt::format("{} is not a host's name. Use ASCII letters, digits, dots, dashes and underscores, "
                                   "or an alias from the ssh config.",
                                   quote(host)));
    }
}

void checkHost(std::string_view host)
{
    const std::string_view name = withoutUser(host);
    if (name.size() < host.size()) {
        checkWord(host.substr(0, host.size() - name.size() - 1), "@", host); // Directory users are alice@example.org.
    }
    checkWord(name, isIpv6(name) ? ":%" : ":", host);
    if (name.find(':') != std::string_view::npos && !isIpv6(name)) {
        throw BadInput(fmt::format("{} has a colon but is no IPv6 address. A port belongs in the ssh config, under "
                                   "Port.",
                                   quote(host)));
    }
}

/// Without its brackets, "[::1]:22" could pass for another address.
void refusePortAfterAddress(std::string_view text)
{
    const std::size_t close = text.find("]:");
    const std::size_t open = text.rfind('[', close);
    if (close != std::string_view::npos && open < close && isIpv6(text.substr(open + 1, close - open - 1))) {
        throw BadInput(fmt::format("{} names a port. A port belongs in the ssh config, under Port.", quote(text)));
    }
}

} // namespace

std::vector<std::string> expandHosts(std::string_view text)
{
    refusePortAfterAddress(text);
    const std::vector<Pattern> patterns = parsePatterns(text);
    if (countHosts(patterns) > mostNodes) {
        throw BadInput(fmt::format("{} names more than {} nodes, the most that a plan can have. Narrow the range.",
                                   quote(text), mostNodes));
    }
    std::vector<std::string> hosts;
    for (const Pattern& pattern : patterns) {
        std::vector<std::string> names{""};
        for (const Piece& piece : pattern) {
            names = extend(names, piece);
        }
        for (std::string& name : names) {
            if (name.empty()) {
                throw BadInput(fmt::format("{} has an empty name in it. {}", quote(text), example));
            }
            checkHost(name);
            hosts.push_back(lowerCase(name) == "local" ? "local" : std::move(name));
        }
    }
    return hosts;
}

std::string_view withoutUser(std::string_view host)
{
    const std::size_t at = host.rfind('@');
    return at == std::string_view::npos ? host : host.substr(at + 1);
}

} // namespace fg
