#pragma once

#include "core/record/heat.h"
#include "core/record/series.h"

#include <variant>

// What Decide shows and a report prints, worked out and worded once. The window, the terminal, PDF, HTML and XLSX only
// lay it out, so they cannot disagree. All text is plain: none of it is markup or a formula.
namespace fg::doc {

/// The words always say it too.
enum class Tone : std::uint8_t { Plain, Muted, Good, Doubt, Bad };

/// What a spreadsheet holds in place of a cell's text.
struct Number {
    double value = 0;
    /// "ms", "MiB/s", "/s", "%", "×", "points", "TB", a currency, or empty. 80% is 80.
    std::string unit;
    int decimals = 0;
};

/// Where a figure comes from.
struct Link {
    /// The key of a choice on Compare, or else the id of a term.
    std::string choice;
    std::string term;
};

struct Cell {
    std::string text;
    /// Smaller, beneath the text.
    std::string note;
    std::optional<Number> number;
    Tone tone = Tone::Plain;
    bool strong = false;
    /// The place of a candidate whose marker stands before the text.
    std::optional<std::size_t> candidate;
    Link link;
    /// Formulas refer to the cell by this, which is unique in the document.
    std::string name;
    /// How a spreadsheet works the number out: "{gpus}*{gpu_hour}*8760". Where a cell that it names holds no number,
    /// the result is "unknown", unless a zero in a product settles it. A named cell without a formula is an input.
    std::string formula;
};

struct Column {
    /// Code is of fixed width and may break anywhere. Figures are set flush right and do not break.
    enum class Kind : std::uint8_t { Words, Figures, Code };

    std::string title;
    Kind kind = Kind::Words;
    std::optional<std::size_t> candidate;
};

struct Row {
    /// One for each column.
    std::vector<Cell> cells;
    /// It starts a group of rows, which has a rule above it and stays on one page if it can.
    bool startsGroup = false;
};

struct Table {
    std::string title;
    /// The first names its row, so it is repeated where a table that is too wide must be split.
    std::vector<Column> columns;
    std::vector<Row> rows;
    std::string caption;
};

struct Heading {
    std::string text;
};

struct Text {
    /// A lead is a finding, a note is small print, a quotation is someone's own words, and code keeps its spaces.
    enum class Style : std::uint8_t { Body, Lead, Note, Quotation, Code };

    /// Line feeds start new lines.
    std::string text;
    Style style = Style::Body;
    /// Any but plain and muted set it in a box.
    Tone tone = Tone::Plain;
};

struct List {
    std::vector<std::string> items;
    bool numbered = false;
};

/// A few large figures side by side.
struct Tiles {
    struct Tile {
        std::string label;
        std::optional<std::size_t> candidate;
        /// Its text is large.
        Cell figure;
        std::vector<std::string> lines;
    };
    std::vector<Tile> tiles;
};

/// Room to write by hand: above each label, so many lines, and then a place for a name, a date and a signature.
struct Signatures {
    std::vector<std::string> labels;
    int blankLines = 0;
};

/// What a requirement asks for, drawn as a line.
struct Limit {
    double value = 0;
    /// "required ≤ 2.00 ms".
    std::string label;
};

struct OverTime {
    std::vector<Series> series;
    Unit unit = Unit::Nanoseconds;
    double from = 0;
    double to = 0;
    std::vector<Limit> limits;
};
struct ByPercentile {
    std::vector<Series> series;
};
struct ByScale {
    std::vector<Series> series;
    Unit unit = Unit::BytesPerSecond;
};
struct Busy {
    std::vector<Series> series;
    double target = 0;
};

/// A row for each candidate: every repeat as a marker, and the 95% interval as a bar.
struct Repeats {
    struct Line {
        std::string name;
        std::size_t candidate = 0;
        bool simulated = false;
        std::vector<double> values;
        std::optional<Band> interval;
    };
    std::vector<Line> lines;
    Unit unit = Unit::Nanoseconds;
    std::vector<Limit> limits;
};

/// A bar of money for each candidate, in parts.
struct Bars {
    struct Bar {
        std::string name;
        std::size_t candidate = 0;
        /// One for each part; not a number where it is unknown.
        std::vector<double> values;
        /// At the bar's end: its total, or what it lacks.
        std::string label;
    };
    std::vector<std::string> parts;
    std::vector<Bar> bars;
    std::string currency;
};

/// Money by year. These lines are ways to build, so `candidate` only tells them apart.
struct ByYear {
    std::vector<Series> series;
    std::string currency;
    std::vector<double> crossings;
    /// The first year that lies beyond what was measured.
    std::optional<double> extrapolatedFrom;
};

struct Picture {
    std::string title;
    /// Says what to see in it, so it also stands in for the picture where none can be shown.
    std::string caption;
    std::variant<OverTime, ByPercentile, ByScale, Busy, LoadFigure, Heat, Repeats, Bars, ByYear> figure;
    /// Two such pictures in a row stand side by side.
    bool half = false;
};

using Block = std::variant<Heading, Text, List, Table, Tiles, Picture, Signatures>;
using Blocks = std::vector<Block>;

struct Section {
    /// "requirements": what a plan calls it by, and an anchor.
    std::string name;
    /// "2", or "A" in the appendix.
    std::string number;
    std::string title;
    Blocks blocks;
};

struct Document {
    std::string title;
    /// Beneath it: "Storage evaluation · 3 candidates · 54 runs · 2026-03-02 to 2026-03-20".
    std::string subtitle;
    std::string author;
    /// Of printing: "2026-03-21".
    std::string date;
    /// On every page: "Simulated data", "Copy for Vendor A".
    std::vector<std::string> marks;
    /// As a term holds it, or empty.
    std::string logo;
    bool letterPaper = false;
    /// The first shares a page with the title, and the contents follow it.
    std::vector<Section> sections;
    /// For a spreadsheet alone, a sheet each: every figure, with one number to a cell.
    std::vector<Table> data;
    /// What the appendix prints, for formats that keep it where a program can find it: "UUID DIGEST" for each run.
    std::vector<std::string> digests;
};

} // namespace fg::doc
