#pragma once

#include "plots/chart.h"

namespace fg {

enum class FigureFormat : std::uint8_t { Png, Svg, Pdf, Csv };

/// At twice the screen's sharpness.
QImage imageOf(Chart& chart);
/// The content of such a file.
QByteArray exported(Chart& chart, FigureFormat format);
/// Replaces the file whole or not at all. The chart's `failed` says why not.
void saveAs(Chart& chart, FigureFormat format, const QString& file);

/// Copying, and saving in each format.
void addExportActions(QMenu& menu, Chart& chart);

/// The clear space around an exported figure.
QMargins exportMargins();

} // namespace fg
