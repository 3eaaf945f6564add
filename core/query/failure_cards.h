#pragma once

#include "core/query/failures.h"
#include "core/query/views.h"

namespace fg {

/// Gives each card its outage and recovery, its verdict on the objective and its doubts. Its pooled figures are no
/// longer compared: they mix the times before, in and after the fault, and flatter whoever was spared it.
void addSurvivals(std::span<Card> cards, const FailureTest& test);

/// Puts the outage in place of the cards' figures.
void showOutages(std::span<Card> cards, const FailureTest& test);

} // namespace fg
