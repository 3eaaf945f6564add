#pragma once

#include <QTest>

#include <rapidcheck.h>

#include <cstdlib>

namespace fg::test {

/// Checks a property on a fixed seed, so that a failure repeats. RC_PARAMS overrides the seed and the count.
template <class Property>
bool holds(Property property)
{
    setenv("RC_PARAMS", "seed=20261225 max_success=200", 0);
    return rc::check(property);
}

} // namespace fg::test
