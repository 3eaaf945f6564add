#pragma once

#include "app/report/pages.h"
#include "app/window/work/background.h"
#include "core/report/report.h"

#include <QTimer>

namespace fg {

/// A report that is ready to be shown or saved. It never moves, as its pictures are found by their addresses.
struct Proof {
    doc::Document document;
    DrawnPictures pictures;
};

/// Makes a report without holding up the window: only its pictures are drawn on this thread, one at each turn.
class Typesetter : public QObject {
    Q_OBJECT

public:
    Typesetter();
    ~Typesetter() override;
    Q_DISABLE_COPY_MOVE(Typesetter)

    /// Drops any that is under way.
    void start(const std::filesystem::path& evaluation, const ReportOptions& options);
    void cancel();
    [[nodiscard]] bool busy() const { return worker_.busy() || turn_.isActive(); }

signals:
    void finished(const std::shared_ptr<const fg::Proof>& proof, const fg::Pages& pages);
    void failed(const QString& message);

private:
    void drawNext();

    std::shared_ptr<Proof> proof_;
    std::vector<const doc::Picture*> undrawn_;
    QTimer turn_;
    std::stop_source stop_;
    Background worker_;
};

} // namespace fg
