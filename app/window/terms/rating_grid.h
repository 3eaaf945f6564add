#pragma once

#include "core/terms/features.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QVBoxLayout;

namespace fg {

class TermBook;
class TermField;
class TermForm;
struct TermPlace;

/// Features against candidates: a weight for each row and a score in each cell. Beneath it stands the rest of the
/// rating or feature whose cell was last in focus.
class RatingGrid : public QWidget {
public:
    explicit RatingGrid(TermBook& book);

    /// A rating's cell or a feature's weight, or else the first score.
    void reveal(const Term& term);

    bool eventFilter(QObject* watched, QEvent* event) override;

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();
    void rebuild();
    void addRow(QGridLayout& grid, const Feature& feature);
    TermField* makeCell(const TermPlace& place, std::string_view key, const QString& name);
    void showDetail(const TermPlace& place);
    /// Of the cells but the one whose detail is shown, which says its own.
    void showProblems();
    void addFeature();

    TermBook* book_;
    std::vector<Feature> features_;
    std::vector<std::string> candidates_;
    QVBoxLayout* holder_;
    /// Row by row, the weight first.
    std::vector<TermField*> cells_;
    QLabel* problems_;
    QLabel* detail_;
    QPushButton* remove_;
    TermForm* rating_;
    TermForm* feature_;
    QLineEdit* name_;
    QPushButton* add_;
};

} // namespace fg
