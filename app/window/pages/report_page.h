#pragma once

#include "app/window/report/typesetter.h"

#include <QStackedWidget>

class QCheckBox;
class QHBoxLayout;
class QLabel;
class QPushButton;

namespace fg {

class Documents;
class FileJob;
class Picker;
class Preview;
class ReportInputs;
class TermBook;
struct ReportFormat;

/// What do I sign? What it exports is what it previews. It sets the report only while in sight, or to export it.
class ReportPage : public QStackedWidget {
    Q_OBJECT

public:
    ReportPage(Documents& documents, TermBook& book);

    [[nodiscard]] bool isExporting() const;
    /// Whether the preview has yet to catch up, or an export to end.
    [[nodiscard]] bool busy() const;

signals:
    void evaluationWanted();
    void runPageWanted();
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    QWidget* makeDesk();
    QHBoxLayout* makeBar();
    void forget();
    void follow();
    void changeAudience();
    void dropExport();
    void typeset();
    void adopt(const std::shared_ptr<const Proof>& proof, const Pages& pages);
    void fail(const QString& message);
    void showPlace();
    [[nodiscard]] Audience audience() const;
    void askWhereToExport(const ReportFormat& format);
    void exportWhenReady();

    Documents* documents_;
    TermBook* book_;
    Picker* copy_;
    QCheckBox* hideHosts_;
    QLabel* place_;
    std::vector<QPushButton*> exports_;
    FileJob* job_;
    ReportInputs* inputs_;
    Preview* preview_;
    QWidget* desk_;
    QWidget* noRuns_;
    /// Null while none fits the evaluation and the audience.
    std::shared_ptr<const Proof> proof_;
    bool stale_ = false;
    std::uint64_t copyNumber_ = 0;
    /// Where to export to, once all that was typed is in the report.
    std::optional<std::filesystem::path> destination_;
    /// One change often comes as several signals.
    QTimer pause_;
    Typesetter typesetter_;
};

} // namespace fg
