#include "core/plan/mix.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/settings/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr auto mixKeys = std::to_array<std::string_view>({"name", "mix", "warmup", "duration"});

const NamedWorkload& memberNamed(const Section& section, const std::string& name,
                                 std::span<const NamedWorkload> earlier)
{
    std::vector<std::string_view> names;
    for (const NamedWorkload& workload : earlier) {
        if (workload.members.empty() && !workload.search) {
            if (lowerCase(workload.name) == lowerCase(name)) {
                return workload;
            }
            names.push_back(workload.name);
        }
    }
    section.fail("mix",
                 fmt::format("mix: {} is not a single workload above this one. Give each member a [[workload]] of "
                             "its own first.{}",
                             quote(name),
                             names.empty() ? "" : fmt::format(" The nearest is {}.", quote(nearest(name, names)))));
}

std::vector<NamedWorkload> readMembers(const Section& section, std::span<const NamedWorkload> earlier)
{
    const std::vector<std::string> names = section.texts("mix");
    if (names.size() < 2 || names.size() > mostInAMix) {
        section.fail("mix", fmt::format("mix: it has {}. Name 2 to {}, like [\"loader\", \"saves\"].",
                                        plural(names.size(), "workload"), mostInAMix));
    }
    std::vector<NamedWorkload> members;
    for (const std::string& name : names) {
        const NamedWorkload& member = memberNamed(section, name, earlier);
        if (std::ranges::count(members, member.name, &NamedWorkload::name) > 0) {
            section.fail("mix", fmt::format("mix: {} is there twice. Copy it under another name.", quote(name)));
        }
        if (member.settings.isOn("until_steady")) {
            section.fail("mix", fmt::format("mix: {} runs until it is steady, and a mix has one warm-up for all. Leave "
                                            "until_steady out of it, and give the mix a long warmup.",
                                            quote(name)));
        }
        if (replaysOnce(member.settings)) {
            section.fail("mix", fmt::format("mix: {} replays its trace once, and a mix has one duration for all. Give "
                                            "it loop = true.",
                                            quote(name)));
        }
        members.push_back({.name = member.name, .settings = member.settings, .trace = member.trace});
    }
    // Its figures would be real or not by what it ran beside.
    const auto isNull = [](const NamedWorkload& member) { return member.settings.choice("engine") == "null"; };
    if (std::ranges::any_of(members, isNull) && !std::ranges::all_of(members, isNull)) {
        section.fail("mix",
                     "mix: the null engine puts no load on storage. Use it in all of the workloads, or in none.");
    }
    return members;
}

} // namespace

NamedWorkload readMix(const Section& section, std::span<const NamedWorkload> earlier)
{
    section.allowOnly(mixKeys);
    const std::string name = section.name("name", "mix");
    std::vector<NamedWorkload> members = readMembers(section, earlier);
    SettingTexts times;
    for (const char* key : {"warmup", "duration"}) {
        const auto timeOf = [&](const NamedWorkload& member) { return member.settings.time(key); };
        times[key] = section.text(key).value_or(spell(timeOf(*std::ranges::max_element(members, {}, timeOf))));
    }
    for (NamedWorkload& member : members) {
        try {
            SettingTexts texts = times;
            texts.merge(member.settings.texts());
            member.settings = WorkloadSettings(member.settings.kind().name, texts);
        } catch (const SettingError& error) {
            section.fail(section.has(error.key()) ? error.key() : "mix",
                         fmt::format("{} (This is {} in the mix, whose workloads share one warmup and duration.)",
                                     error.what(), quote(member.name)));
        }
        member.name = fmt::format("{}: {}", name, member.name);
    }
    WorkloadSettings first = members.front().settings;
    return {.name = name, .settings = std::move(first), .members = std::move(members)};
}

} // namespace fg
