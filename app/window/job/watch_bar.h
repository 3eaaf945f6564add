#pragma once

#include "app/window/work/background.h"
#include "core/conduct/watch_job.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QPushButton;

namespace fg {

class Documents;
class Picker;
class Runner;

/// Starts and stops the watching of a job on the open plan's nodes.
class WatchBar : public QWidget {
    Q_OBJECT

public:
    WatchBar(Documents& documents, Runner& runner);

signals:
    /// Its run is in the evaluation.
    void began();
    void failed(const QString& message);

private:
    void arrange();
    void wireRunner();
    void startOrStop();
    void start(const Plan& plan, const WatchRequest& request);
    void offerCandidates();
    void showState();

    Documents* documents_;
    Runner* runner_;
    QLineEdit* name_;
    Picker* storage_;
    QLineEdit* length_;
    QPushButton* start_;
    QLabel* activity_;
    QLabel* notice_;
    /// The runner's work is ours.
    bool watching_ = false;
    bool hasBegun_ = false;
    Background reader_;
};

} // namespace fg
