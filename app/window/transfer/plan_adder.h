#pragma once

#include "app/window/transfer/convert_dialog.h"

namespace fg {

/// Puts workloads into the plan's draft, where Undo takes them out again. It first makes a draft if there is none.
class PlanAdder : public QObject {
    Q_OBJECT

public:
    PlanAdder(QWidget& parent, Documents& documents);

    void add(const PlanAdditions& additions, ReceivingPlan plan);

signals:
    /// The place of the first of them among the draft's workloads.
    void added(std::size_t workload);
    void failed(const QString& message);

private:
    void addToDraft(const PlanAdditions& additions);
    void beginPlan(const PlanAdditions& additions);

    QWidget* parent_;
    Documents* documents_;
    /// Until the stored plan has been read.
    std::optional<PlanAdditions> waiting_;
    /// Until the new plan is open: the evaluation that its runs are to join.
    std::filesystem::path joining_;
};

} // namespace fg
