#pragma once

#include "app/window/parts/look.h"
#include "core/record/document.h"

#include <QFont>
#include <QRect>

class QPainter;

// How the cells of a document's table are measured and painted.
namespace fg {

Tone toneOf(doc::Tone tone);
/// With a sign before it if it has a tone, as colour is never the only signal.
QString signedText(const std::string& text, doc::Tone tone);

class CellLayout {
public:
    CellLayout(const doc::Cell& cell, doc::Column::Kind kind);
    explicit CellLayout(const doc::Column& heading);

    /// Without breaking a word or a figure.
    [[nodiscard]] int leastWidth() const;
    /// Without breaking a line.
    [[nodiscard]] int fullWidth() const;
    [[nodiscard]] int heightAt(int width) const;
    void paint(QPainter& painter, const QRect& room) const;

private:
    [[nodiscard]] QFont font() const;
    [[nodiscard]] int indent() const;

    QString text_;
    QString note_;
    doc::Column::Kind kind_;
    Tone tone_;
    bool strong_ = false;
    bool isHeading_ = false;
    std::optional<std::size_t> candidate_;
};

/// What each column needs, and what it would like.
struct ColumnWidths {
    std::vector<int> least;
    std::vector<int> full;
};
ColumnWidths widthsOf(const doc::Table& table);

/// The table in as few parts as fit the room, each with its first column and an even share of the rest.
std::vector<doc::Table> splitToFit(const doc::Table& table, const std::vector<int>& least, int room);

/// The widths that fill `room`, or that pass it if the least do. Narrow columns are the first to get all they want.
std::vector<int> shareWidth(const std::vector<int>& least, const std::vector<int>& full, int room);

} // namespace fg
