#include "app/window/parts/look.h"

#include "plots/marker.h"
#include "plots/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QRegularExpression>
#include <QStyle>
#include <QWidget>

#include <array>

namespace fg {
namespace {

// Rules name roles and not Qt's classes, so that file dialogs keep the system's look. Every dialog gets a
// border, as there may be no window manager to draw one.
constexpr const char* sheet = R"(
[role=page] { background: {page}; }
[role=side] { background: {side}; border-right: 1px solid {border}; }
[role=panel] { background: {page}; border: 1px solid {border}; border-radius: 8px; }
[role=card] { background: {page}; border: 1px solid {border}; border-radius: 8px; }
[role=card]:focus { border-color: {accent}; }
[role=cardRow] { background: {page}; border: 1px solid {page}; border-top-color: {grid}; }
[role=cardRow]:focus { border-color: {accent}; }
[role=foot] { background: {side}; border-top: 1px solid {border}; }
[role=caption] { background: {accentWash}; font-size: 16px; font-weight: 600; padding: 8px 24px; }
[role=inputs] { background: {side}; border-radius: 8px; }
[role=reading] { background: transparent; border: none; border-top: 2px solid transparent; }
[role=reading]:focus { border-top-color: {accent}; }
[role=box] { border-radius: 8px; }
[role=box][tone=good] { background: {goodWash}; }
[role=box][tone=warning] { background: {warningWash}; }
[role=box][tone=bad] { background: {badWash}; }
[role=box][tone=plain] { background: {accentWash}; }
[role=quotation] { font-size: 14px; border-left: 3px solid {border}; padding: 2px 12px; }
[role=code] { font-family: monospace; font-size: 12px; background: {side}; border-radius: 6px; padding: 10px; }
[role=finding] { font-size: 17px; font-weight: 700; }
[role=sheet] { background: transparent; border: none; outline: 0; }
[role=notice] {
    color: {warning}; background: {warningWash}; border: 2px solid transparent; border-radius: 6px; padding: 4px 10px;
    outline: 0;
}
[role=notice]:hover, [role=notice]:focus { border-color: {warning}; }
[role=dropZone] { background: transparent; border: 3px dashed {accent}; border-radius: 10px; margin: 4px; }
[role=dropHint] { background: {accentWash}; border: 1px solid {accent}; border-radius: 10px; }
[role=banner] { background: {badWash}; border-bottom: 1px solid {bad}; }
[role=rule] { background: {grid}; min-height: 1px; max-height: 1px; margin: 4px 0 2px 0; }
[role=scroll] { background: transparent; border: none; }

[tone=plain] { color: {text}; }
[tone=muted] { color: {muted}; }
[tone=good] { color: {good}; }
[tone=warning] { color: {warning}; }
[tone=bad] { color: {bad}; }

[role=welcome] { font-size: 30px; font-weight: 700; }
[role=headline] { font-size: 19px; font-weight: 700; }
[role=value] { font-size: 20px; font-weight: 700; }
[role=smallValue] { font-size: 17px; font-weight: 700; }
[role=name] { font-size: 15px; font-weight: 600; }
[role=heading] { font-size: 14px; font-weight: 600; }
[role=strong] { font-weight: 600; }
[role=lead] { font-size: 15px; }
[role=small] { font-size: 12px; }
[role=tiny] { font-size: 11px; }
[role=section] { font-size: 11px; font-weight: 600; }
[role=badge], [role=tag] { border-radius: 6px; padding: 6px 12px; }
[role=tag] { font-size: 11px; font-weight: 600; border-radius: 4px; padding: 2px 6px; }
[role=badge][tone=good] { background: {goodWash}; }
[role=badge][tone=warning], [role=tag] { background: {warningWash}; }

[role=button], [role=primary], [role=picker] {
    color: {text}; background: {page}; border: 1px solid {border}; border-radius: 7px; padding: 8px 18px; outline: 0;
}
[role=button]:hover, [role=picker]:hover { background: {side}; }
[role=button]:focus, [role=picker]:focus { border: 2px solid {accent}; padding: 7px 17px; }
[role=primary] { color: {page}; background: {accent}; border-color: {accent}; font-weight: 600; }
[role=primary]:hover { border-color: {text}; }
[role=primary]:focus { border: 2px solid {text}; padding: 7px 17px; }
[role=button]:disabled, [role=primary]:disabled { color: {muted}; background: {side}; border-color: {border}; }

[role=smallButton], [role=filter] {
    color: {text}; background: {page}; border: 1px solid {border}; border-radius: 6px; padding: 4px 12px; outline: 0;
}
[role=smallButton]:hover, [role=filter]:hover { background: {side}; }
[role=smallButton]:focus, [role=filter]:focus { border: 2px solid {accent}; padding: 3px 11px; }
[role=smallButton]:checked { color: {accent}; background: {accentWash}; }
[role=smallButton]:disabled { color: {muted}; background: {side}; }
[role=smallButton]::menu-indicator { width: 0; }

[role=picker] { font-size: 14px; font-weight: 600; }
[role=picker], [role=filter], [role=fieldPicker] { combobox-popup: 0; }
[role=picker]::drop-down, [role=filter]::drop-down, [role=fieldPicker]::drop-down { border: none; width: 16px; }
[role=picker] QAbstractItemView, [role=filter] QAbstractItemView, [role=fieldPicker] QAbstractItemView {
    color: {text}; background: {page}; border: 1px solid {border}; outline: 0; font-weight: 400; padding: 0;
    selection-color: {accent}; selection-background-color: {accentWash};
}
[role=picker] QAbstractItemView::item, [role=filter] QAbstractItemView::item,
[role=fieldPicker] QAbstractItemView::item { background: {page}; padding: 7px 14px; }
[role=picker] QAbstractItemView::item:selected, [role=filter] QAbstractItemView::item:selected,
[role=fieldPicker] QAbstractItemView::item:selected {
    color: {accent}; background: {accentWash};
}

[role=tab], [role=segment], [role=smallSegment], [role=link], [role=row] {
    color: {text}; background: transparent; border: 2px solid transparent; border-radius: 6px; outline: 0;
}
[role=tab] { font-size: 14px; text-align: left; padding: 8px 12px; }
[role=segment] { font-weight: 500; padding: 4px 16px; }
[role=smallSegment] { padding: 2px 8px; }
[role=smallSegment]:hover { background: {grid}; }
[role=smallSegment]:checked { color: {accent}; background: {accentWash}; }
[role=smallSegment]:focus { border-color: {accent}; }
[role=smallSegment]:disabled { color: {muted}; }
[role=link] { color: {accent}; padding: 1px 6px; }
[role=link]:disabled { color: {muted}; }
[role=tab]:hover, [role=segment]:hover, [role=link]:hover, [role=row]:hover { background: {grid}; }
[role=tab]:checked, [role=segment]:checked { color: {accent}; background: {accentWash}; }
[role=tab]:checked { font-weight: 600; }
[role=tab]:focus, [role=segment]:focus, [role=link]:focus, [role=row]:focus { border-color: {accent}; }

[role=field], [role=editor], [role=fieldPicker] {
    color: {text}; background: {page}; border: 1px solid {border}; border-radius: 6px; padding: 5px 8px;
    selection-color: {page}; selection-background-color: {accent};
}
[role=fieldPicker] { outline: 0; }
[role=field]:focus, [role=editor]:focus, [role=fieldPicker]:focus { border-color: {accent}; }
[role=field][tone=bad] { color: {text}; border-color: {bad}; }
[role=field]:disabled, QLineEdit[role=field]:read-only,
[role=fieldPicker]:disabled { color: {muted}; background: {side}; }
[role=check] { color: {text}; spacing: 7px; }
[role=check]::indicator:unchecked {
    width: 12px; height: 12px; background: {page}; border: 1px solid {muted}; border-radius: 2px;
}
[role=check]::indicator:unchecked:focus { border-color: {accent}; }

[role=table] {
    color: {text}; background: {page}; border: 1px solid {border}; border-radius: 6px; gridline-color: {grid};
    selection-color: {text}; selection-background-color: {accentWash}; outline: 0;
}
[role=table]:focus { border-color: {accent}; }
[role=table] QHeaderView { background: {page}; }
[role=table] QHeaderView::section {
    color: {muted}; background: {page}; border: none; border-bottom: 1px solid {border}; padding: 6px 8px;
    font-size: 12px; font-weight: 600;
}

[role=menu] { color: {text}; background: {page}; border: 1px solid {border}; padding: 4px; }
[role=menu]::item { padding: 6px 22px; border-radius: 4px; }
[role=menu]::item:selected { color: {accent}; background: {accentWash}; }
[role=menu]::item:disabled { color: {muted}; }

[role=notes] { color: {text}; background: {side}; border: 1px solid {side}; border-radius: 8px; padding: 8px; }
[role=notes]:focus { border-color: {accent}; }
[role=progress] { background: {grid}; border: none; border-radius: 3px; min-height: 6px; max-height: 6px; }
[role=progress]::chunk { background: {accent}; border-radius: 3px; }

[role=bar] { background: transparent; border: none; width: 10px; height: 10px; }
[role=bar]::handle { background: {border}; border-radius: 3px; margin: 2px; min-height: 30px; }
[role=bar]::handle:disabled { background: transparent; }
[role=bar]::handle:hover { background: {muted}; }
[role=bar]::add-line, [role=bar]::sub-line { width: 0; height: 0; }
[role=bar]::add-page, [role=bar]::sub-page { background: none; }

QDialog { border: 1px solid {muted}; }
QToolTip { color: {text}; background: {side}; border: 1px solid {border}; padding: 4px; }
)";

struct NamedColour {
    const char* name;
    QColor Theme::* colour;
};

constexpr auto namedColours = std::to_array<NamedColour>({
    {"{page}", &Theme::page},
    {"{side}", &Theme::side},
    {"{border}", &Theme::border},
    {"{grid}", &Theme::grid},
    {"{text}", &Theme::text},
    {"{muted}", &Theme::muted},
    {"{accent}", &Theme::accent},
    {"{accentWash}", &Theme::accentWash},
    {"{good}", &Theme::good},
    {"{goodWash}", &Theme::goodWash},
    {"{warning}", &Theme::warning},
    {"{warningWash}", &Theme::warningWash},
    {"{bad}", &Theme::bad},
    {"{badWash}", &Theme::badWash},
});

/// In the order of Tone.
constexpr auto tones = std::to_array<NamedColour>({
    {"plain", &Theme::text},
    {"muted", &Theme::muted},
    {"good", &Theme::good},
    {"warning", &Theme::warning},
    {"bad", &Theme::bad},
});

void setStyleProperty(QWidget& widget, const char* name, const QString& value)
{
    if (widget.property(name) == value) {
        return;
    }
    widget.setProperty(name, value);
    // A style sheet looks at properties only when it polishes.
    if (widget.testAttribute(Qt::WA_WState_Polished)) {
        widget.style()->unpolish(&widget);
        widget.style()->polish(&widget);
        widget.update();
    }
}

/// Every length but those of thin lines, by the text scale.
QString enlarged(const QString& text)
{
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& length : QRegularExpression("(\\d+)px").globalMatch(text)) {
        const int pixels = length.captured(1).toInt();
        result += text.mid(done, length.capturedStart() - done) + QString::number(pixels > 2 ? scaled(pixels) : pixels);
        done = length.capturedEnd(1);
    }
    return result + text.mid(done);
}

/// A gauge with its needle high.
QIcon gaugeIcon()
{
    QPixmap pixmap(128, 128);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(candidateColour(0));
    painter.drawRoundedRect(pixmap.rect(), 26, 26);
    painter.setPen(QPen(Qt::white, 11, Qt::SolidLine, Qt::RoundCap));
    painter.drawArc(QRect(22, 30, 84, 84), -25 * 16, 230 * 16);
    painter.drawLine(62, 76, 82, 58);
    painter.end();
    return pixmap;
}

} // namespace

QColor colourOf(Tone tone)
{
    return theme().*tones.at(static_cast<std::size_t>(tone)).colour;
}

void setTone(QWidget& widget, Tone tone)
{
    setStyleProperty(widget, "tone", tones.at(static_cast<std::size_t>(tone)).name);
}

void setRole(QWidget& widget, const char* role)
{
    setStyleProperty(widget, "role", role);
}

void adoptLook()
{
    QApplication::setStyle("Fusion");
    QFont font = QFontDatabase::hasFamily("Inter") ? QFont("Inter") : QApplication::font();
    font.setPixelSize(13);
    QApplication::setFont(font);
    QApplication::setWindowIcon(gaugeIcon());
}

QString windowStyleSheet()
{
    QString text = sheet;
    for (const auto& [name, colour] : namedColours) {
        text.replace(name, (theme().*colour).name());
    }
    return textScale() == 1 ? text : enlarged("QWidget { font-size: 13px; }" + text);
}

} // namespace fg
