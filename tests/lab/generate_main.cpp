#include "core/measure/error.h"
#include "core/measure/text.h"
#include "tests/lab/generated.h"

#include <fmt/core.h>

#include <charconv>

using namespace fg;

namespace {

constexpr const char* usage = R"(Usage: feedgauge-generate FILE [wide | long] [KEY=VALUE]...
Writes an evaluation of made-up runs, labelled simulated. `wide` and `long` are the benchmark's shapes.

  candidates=3  nodes=4  ticks=60  repeats=1  gpus=8  checkpoint-every=60  seed=1
  name=TEXT        of the next candidate; give it once for each
  scale=NODES      a smaller scale; give it once for each
  spike=TICK       on the first candidate
  telemetry        with servers=1 for each candidate
  title=TEXT
)";

std::uint32_t numberIn(std::string_view text)
{
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc{} || end != text.end()) {
        throw BadInput(quote(text) + " is not a whole number.");
    }
    return number;
}

using Text = std::string_view;
using lab::Shape;

constexpr std::pair<Text, void (*)(Shape&, Text)> keys[]{
    {"wide", [](Shape& shape, Text) { shape = lab::wideShape(); }},
    {"long", [](Shape& shape, Text) { shape = lab::longShape(); }},
    {"candidates", [](Shape& shape, Text value) { shape.candidates = numberIn(value); }},
    {"nodes", [](Shape& shape, Text value) { shape.nodes = std::max(1U, numberIn(value)); }},
    {"ticks", [](Shape& shape, Text value) { shape.ticks = numberIn(value); }},
    {"repeats", [](Shape& shape, Text value) { shape.repeats = static_cast<int>(numberIn(value)); }},
    {"gpus", [](Shape& shape, Text value) { shape.gpus = numberIn(value); }},
    {"checkpoint-every", [](Shape& shape, Text value) { shape.checkpointEvery = numberIn(value); }},
    {"seed", [](Shape& shape, Text value) { shape.seed = numberIn(value); }},
    {"name", [](Shape& shape, Text value) { shape.names.emplace_back(value); }},
    {"scale", [](Shape& shape, Text value) { shape.smallerScales.push_back(std::max(1U, numberIn(value))); }},
    {"spike", [](Shape& shape, Text value) { shape.spike = lab::Spike{0, numberIn(value)}; }},
    {"telemetry", [](Shape& shape, Text) { shape.telemetry = true; }},
    {"servers", [](Shape& shape, Text value) { shape.servers = numberIn(value); }},
    {"title", [](Shape& shape, Text value) { shape.title = value; }},
};

void apply(Shape& shape, Text word)
{
    const Text key = word.substr(0, word.find('='));
    for (const auto& [name, set] : keys) {
        if (name == key) {
            set(shape, word.substr(std::min(key.size() + 1, word.size())));
            return;
        }
    }
    throw BadInput(fmt::format("{} is no key.\n{}", quote(key), usage));
}

} // namespace

int main(int argc, char** argv)
{
    try {
        if (argc < 2 || argv[1][0] == '-') {
            throw BadInput(usage);
        }
        if (std::filesystem::exists(argv[1])) {
            throw BadInput(fmt::format("{} is there already. Remove it, or choose another name.", argv[1]));
        }
        Shape shape;
        for (int at = 2; at < argc; ++at) {
            apply(shape, argv[at]);
        }
        lab::generateEvaluation(argv[1], shape);
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 2;
    }
}
