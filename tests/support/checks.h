#pragma once

#include "core/measure/error.h"

#include <QString>
#include <QTest>

#include <cmath>
#include <string>

namespace fg::test {

/// The message of the `Thrown` that `action` throws, or "no error".
template <class Thrown = Error, class Action>
std::string errorOf(Action action)
{
    try {
        action();
    } catch (const Thrown& error) {
        return error.what();
    }
    return "no error";
}

inline QString qs(const std::string& text)
{
    return QString::fromStdString(text);
}

inline QString qs(const QString& text)
{
    return text;
}

inline QString qs(const char* text)
{
    return QString::fromUtf8(text);
}

} // namespace fg::test

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString whole_ = fg::test::qs(text);                                                                     \
        const QString part_ = fg::test::qs(part);                                                                      \
        QVERIFY2(whole_.contains(part_), qPrintable("no \"" + part_ + "\" in: " + whole_));                            \
    } while (false)

#define VERIFY_BETWEEN(value, low, high)                                                                               \
    do {                                                                                                               \
        const auto value_ = static_cast<double>(value);                                                                \
        QVERIFY2(value_ >= (low) && value_ <= (high), qPrintable(QString::number(value_, 'g', 12)));                   \
    } while (false)

#define VERIFY_NEAR(value, expected, tolerance)                                                                        \
    VERIFY_BETWEEN(value, (expected) - (tolerance), (expected) + (tolerance))
