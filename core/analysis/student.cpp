#include "core/analysis/student.h"

#include <boost/math/distributions/students_t.hpp>

namespace fg {

double reachOfInterval(double degreesOfFreedom)
{
    // Boost would work in long double, which is several times as slow.
    using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    return quantile(boost::math::students_t_distribution<double, InDouble>(degreesOfFreedom), 0.975);
}

} // namespace fg
