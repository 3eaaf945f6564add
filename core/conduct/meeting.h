#pragma once

#include "core/conduct/cluster.h"

namespace fg {

/// Leads nodes through one task that pauses for all of them. After a failure nothing more is asked.
class Meeting {
public:
    /// `opening` starts the task.
    Meeting(Cluster& cluster, const NodeSet& nodes, Cluster::Question opening);

    /// Two pauses: the nodes say how they can be known, and then whether they see each other. If that is `required`,
    /// those that do not have a problem.
    void findWhetherShared(bool required);
    /// One pause, so that what follows begins on all nodes at once.
    void align();
    /// One pause, in which each node is told the hosts of all.
    void introduce();
    /// The task's last answers, by place. None after a failure.
    std::vector<wire::Ready> awaitReady();

    /// By place; empty for a node without one.
    [[nodiscard]] const std::vector<std::string>& problems() const { return problems_; }

private:
    template <class Answer>
    std::vector<Answer> hear();
    void proceedWith(wire::Proceed word);

    Cluster& cluster_;
    const NodeSet& nodes_;
    Cluster::Question question_;
    std::vector<std::string> problems_;
};

} // namespace fg
