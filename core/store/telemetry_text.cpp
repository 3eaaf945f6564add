#include "core/store/telemetry_text.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/store/beat_blob.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace fg {
namespace {

class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    bool take(std::string_view word)
    {
        const bool found = rest_.starts_with(word);
        rest_.remove_prefix(found ? word.size() : 0);
        return found;
    }

    void expect(std::string_view word) { require(take(word)); }

    template <class Number>
    Number number()
    {
        Number value{};
        const auto [end, failure] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        require(failure == std::errc() && std::isfinite(value));
        rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
        return value;
    }

    /// The whole text, as one list.
    template <class Read>
    auto list(std::size_t most, const Read& read)
    {
        std::vector<decltype(read())> entries;
        expect("[");
        while (!take("]")) {
            if (entries.size() == most) {
                throw Error("a list is too long");
            }
            expect(entries.empty() ? "" : ",");
            entries.push_back(read());
        }
        require(rest_.empty());
        return entries;
    }

private:
    static void require(bool holds)
    {
        if (!holds) {
            throw Error("a list is garbled");
        }
    }

    std::string_view rest_;
};

std::string shortly(double value)
{
    return replaceAll(replaceAll(fmt::format("{:.4g}", value), "e+0", "e"), "e+", "e");
}

std::string textOf(const Gist& gist, Duration covered)
{
    if (gist.covered <= 0ns) {
        return "null";
    }
    if (gist.least == gist.most && gist.covered == covered) {
        return shortly(gist.least);
    }
    return fmt::format("[{},{},{},{},{}{}]", shortly(gist.mean), shortly(gist.least), shortly(gist.most),
                       shortly(gist.first), shortly(gist.last),
                       gist.covered == covered ? "" : fmt::format(",{}", gist.covered.count()));
}

Gist gistAt(Scanner& in, Duration covered)
{
    Gist gist;
    if (in.take("null")) {
        return gist;
    }
    gist.covered = covered;
    if (in.take("[")) {
        gist.mean = in.number<double>();
        for (double* value : {&gist.least, &gist.most, &gist.first, &gist.last}) {
            in.expect(",");
            *value = in.number<double>();
        }
        if (in.take(",")) {
            gist.covered = Duration(in.number<std::int64_t>());
        }
        in.expect("]");
    } else {
        gist.mean = gist.least = gist.most = gist.first = gist.last = in.number<double>();
    }
    if (gist.covered <= 0ns || gist.covered > furthestTime) {
        throw Error("a gist's time is out of range");
    }
    return gist;
}

} // namespace

std::string textOfIds(const PairIds& ids)
{
    std::string text = "[";
    for (const std::int64_t id : ids) {
        text.append(text.size() > 1 ? "," : "").append(std::to_string(id));
    }
    return text + ']';
}

PairIds idsInText(std::string_view text, std::size_t most)
{
    Scanner in(text);
    return in.list(most, [&] { return in.number<std::int64_t>(); });
}

std::string textOfGists(std::span<const Gist> gists, Duration covered)
{
    std::string text = "[";
    for (const Gist& gist : gists) {
        text.append(text.size() > 1 ? "," : "").append(textOf(gist, covered));
    }
    return text + ']';
}

std::vector<Gist> gistsInText(std::string_view text, Duration covered, std::size_t most)
{
    Scanner in(text);
    return in.list(most, [&] { return gistAt(in, covered); });
}

} // namespace fg
