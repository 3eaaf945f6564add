#pragma once

namespace fg {

/// How many standard errors a 95% interval reaches to each side, by Student's t.
double reachOfInterval(double degreesOfFreedom);

} // namespace fg
