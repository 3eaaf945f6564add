#pragma once

#include "app/window/transfer/transfer_dialog.h"
#include "core/transfer/plan_additions.h"

namespace fg {

class Documents;

/// The plan that workloads are to go into.
enum class ReceivingPlan : std::uint8_t { Open, Stored, New };

/// Shows fio jobs, DLIO workloads and I/O traces as workloads, with all that was not carried over, and asks for the
/// jobs' variables. It changes nothing itself.
class ConvertDialog : public TransferDialog {
    Q_OBJECT

public:
    ConvertDialog(QWidget& parent, const Documents& documents, const std::vector<std::filesystem::path>& sources);

signals:
    void additionWanted(const fg::PlanAdditions& additions, fg::ReceivingPlan plan);

private:
    void convert();
    void showAdditions(const PlanAdditions& additions, doc::Blocks blocks, ReceivingPlan plan);
    void askForVariables(const std::vector<std::string>& names);

    AdditionRequest request_;
    bool hasDraft_;
    /// Empty unless it may keep a plan to add to.
    std::filesystem::path evaluation_;
    QString tables_;
};

} // namespace fg
