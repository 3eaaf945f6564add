#pragma once

#include <QWidget>

class QHBoxLayout;
class QPushButton;

namespace fg {

/// Stands in for a page with nothing to show, and says what to do next.
class EmptyPage : public QWidget {
public:
    EmptyPage(const QString& heading, const QString& advice);

    QPushButton* addButton(const QString& text);

private:
    QHBoxLayout* actions_;
};

} // namespace fg
