#pragma once

#include "core/report/material.h"

// Compare's cards as tables.
namespace fg {

/// The card's three figures, each for every candidate.
doc::Table figuresTable(const Material& material, const Matchup& matchup);
/// The governing figure alone, in each of them.
doc::Table governingTable(const Material& material, std::span<const Matchup> matchups);
/// Of a sweep or a search: a row for each candidate, at each scale.
doc::Table cardsTable(const Material& material, std::span<const std::pair<std::string, const CompareView*>> scales);

/// Each card's caveats and remarks, in full where they are first met, with where else they hold.
class Footnotes {
public:
    void add(const CompareView& view, const std::string& where);
    void addTo(doc::Blocks& blocks) const;

private:
    struct Note {
        std::string code;
        std::string message;
        std::string where;
        std::vector<std::string> candidates;
        std::vector<std::string> elsewhere;
    };
    static void add(std::vector<Note>& notes, const Caveat& caveat, const std::string& name, const std::string& where);

    std::vector<Note> caveats_;
    std::vector<Note> remarks_;
};

} // namespace fg
