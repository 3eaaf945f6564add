#pragma once

#include "core/plan/gallery.h"

#include <QWidget>

class QCheckBox;
class QPushButton;

namespace fg {

/// The workloads that there are, by stage of the pipeline, each with a box to tick.
class GalleryView : public QWidget {
    Q_OBJECT

public:
    GalleryView();

    void tick(const QString& name);
    [[nodiscard]] std::vector<Offer> ticked() const;

signals:
    void changed();

private:
    struct Box {
        std::size_t shelf;
        Offer offer;
        QCheckBox* box;
    };

    QWidget* makeShelf(std::size_t shelf);
    void askForFile(std::size_t box);
    void countTicks();

    std::vector<QPushButton*> tabs_;
    std::vector<Box> boxes_;
};

} // namespace fg
