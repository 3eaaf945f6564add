#pragma once

#include "app/window/work/background.h"

#include <QWidget>

#include <filesystem>

class QVBoxLayout;

namespace fg {

/// What now?
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage();

signals:
    void demoWanted();
    void newEvaluationWanted();
    void planWanted();
    void evaluationWanted();
    void importWanted();
    void fileWanted(const std::filesystem::path& file);
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeActions();
    QLayout* makeOpeners();
    void openExample();
    void listRecentFiles();

    QVBoxLayout* recent_;
    Background copier_;
};

} // namespace fg
