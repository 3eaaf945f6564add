#pragma once

#include "core/analysis/diagnosis/circumstances.h"
#include "core/analysis/diagnosis/diagnosis.h"

namespace fg {

Diagnosis explainEpisode(const Circumstances& at);

} // namespace fg
