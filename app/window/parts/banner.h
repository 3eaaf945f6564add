#pragma once

#include <QFrame>

class QLabel;

namespace fg {

/// What went wrong, above the page, until it is dismissed or the user tries something else.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner();

    void report(const QString& message);

private:
    QLabel* label_;
    QString message_;
};

} // namespace fg
