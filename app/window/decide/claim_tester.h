#pragma once

#include "core/terms/term.h"

#include <QObject>

namespace fg {

class Documents;

/// Puts the workload that tests a claim into the plan's draft. Without one, the evaluation's own plan becomes it.
class ClaimTester : public QObject {
    Q_OBJECT

public:
    explicit ClaimTester(Documents& documents);

    void test(const Term& claim);

signals:
    /// The draft has it, as this one of its [[workload]]s. It may have had it before.
    void added(std::size_t workload);
    void failed(const QString& message);

private:
    void addToDraft(const Term& claim);

    Documents* documents_;
    /// While the evaluation's plan is being read.
    std::optional<Term> waiting_;
};

} // namespace fg
