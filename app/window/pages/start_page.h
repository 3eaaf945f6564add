#pragma once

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
    void planWanted();
    void evaluationWanted();
    void fileWanted(const std::filesystem::path& file);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeActions();
    void listRecentFiles();

    QVBoxLayout* recent_;
};

} // namespace fg
