#pragma once

#include "app/window/plan/plan_model.h"

#include <QWidget>

namespace fg {

/// The ready-made scenarios, and the two bare kinds. One click adds any of them to the plan, and then calls `added`.
QWidget* makeScenarioOffers(PlanModel& model, const std::function<void()>& added);

} // namespace fg
