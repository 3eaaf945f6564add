#include "plots/theme.h"

#include "plots/paper.h"

#include <QGuiApplication>
#include <QPalette>

#include <utility>

namespace fg {
namespace {

constexpr Theme light{
    .page = {0xff, 0xff, 0xff},
    .side = {0xf4, 0xf6, 0xf9},
    .border = {0xdc, 0xe1, 0xe8},
    .grid = {0xec, 0xef, 0xf3},
    .band = {0xf0, 0xf2, 0xf6},
    .text = {0x1b, 0x21, 0x30},
    .muted = {0x62, 0x6d, 0x82},
    .accent = {0x0b, 0x4f, 0x8a},
    .accentWash = {0xe1, 0xeb, 0xf7},
    .good = {0x0b, 0x75, 0x46},
    .goodWash = {0xe5, 0xf5, 0xec},
    .warning = {0x9c, 0x4f, 0x00},
    .warningWash = {0xfd, 0xf1, 0xdf},
    .bad = {0xb4, 0x23, 0x18},
    .badWash = {0xfd, 0xec, 0xea},
};

constexpr Theme dark{
    .page = {0x15, 0x19, 0x21},
    .side = {0x1c, 0x22, 0x2d},
    .border = {0x33, 0x3c, 0x4c},
    .grid = {0x26, 0x2d, 0x3a},
    .band = {0x21, 0x27, 0x33},
    .text = {0xe8, 0xec, 0xf3},
    .muted = {0x98, 0xa3, 0xb6},
    .accent = {0x82, 0xbc, 0xf5},
    .accentWash = {0x22, 0x37, 0x50},
    .good = {0x5f, 0xd3, 0x9b},
    .goodWash = {0x17, 0x33, 0x29},
    .warning = {0xf2, 0xb5, 0x5c},
    .warningWash = {0x3a, 0x2d, 0x17},
    .bad = {0xff, 0x8f, 0x85},
    .badWash = {0x3e, 0x1f, 0x20},
};

/// A printer loses the faintest greys of a screen.
constexpr Theme paper = [] {
    Theme colours = light;
    colours.border = {0xb4, 0xbc, 0xc8};
    colours.grid = {0xe1, 0xe5, 0xeb};
    colours.band = {0xea, 0xed, 0xf2};
    colours.muted = {0x55, 0x5f, 0x73};
    return colours;
}();

/// The smallest type, of 11 pixels, then has 7.5 points.
constexpr double paperScale = 0.9;

double currentScale = 1;
thread_local bool printing = false;

} // namespace

OnPaper::OnPaper() : nested_(std::exchange(printing, true)) {}

OnPaper::~OnPaper()
{
    printing = nested_;
}

bool onPaper()
{
    return printing;
}

void setTextScale(double scale)
{
    currentScale = scale;
}

double textScale()
{
    return printing ? paperScale : currentScale;
}

int scaled(int pixels)
{
    return qRound(pixels * textScale());
}

const Theme& theme()
{
    if (printing) {
        return paper;
    }
    const QPalette system = QGuiApplication::palette();
    return system.color(QPalette::Window).lightness() < system.color(QPalette::WindowText).lightness() ? dark : light;
}

QFont fontOf(int pixels, QFont::Weight weight)
{
    QFont font = QGuiApplication::font();
    if (printing) {
        font = QFont(QStringList{"Inter", font.family()});
        // Hinted widths hold at one size only.
        font.setHintingPreference(QFont::PreferNoHinting);
    }
    font.setPixelSize(scaled(pixels));
    font.setWeight(weight);
    return font;
}

} // namespace fg
