#pragma once

#include "core/base/InputError.h"
#include "core/base/Names.h"
#include "core/base/Time.h"

#include <QObject>
#include <QTest>

#include <functional>
#include <memory>

namespace ratescope::test {

using TestFactory = std::unique_ptr<QObject> (*)();

bool registerTest(const char* name, TestFactory factory);

/// Runs the class named by the first argument, passing the rest to Qt Test, or else every class.
int runTests(int argc, char** argv);

/// The message of the InputError that `action` throws, or "no error".
QString inputErrorOf(const std::function<void()>& action);

} // namespace ratescope::test

#define RATESCOPE_TEST(Class)                                                                      \
    [[maybe_unused]] const bool registered##Class = ::ratescope::test::registerTest(               \
        #Class, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });

/// Checks that `text` holds `part`, and shows the text if not.
#define VERIFY_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        const QString whole = ::ratescope::test::asQString(text);                                  \
        QVERIFY2(whole.contains(::ratescope::test::asQString(part)), qPrintable(whole));           \
    } while (false)

namespace ratescope::test {

inline QString asQString(const QString& text)
{
    return text;
}
inline QString asQString(const QByteArray& text)
{
    return QString::fromUtf8(text);
}
inline QString asQString(const std::string& text)
{
    return QString::fromStdString(text);
}
inline QString asQString(const char* text)
{
    return QString::fromUtf8(text);
}

} // namespace ratescope::test

// Let QCOMPARE show these values when they differ.
namespace QTest {

template <>
inline char* toString(const ratescope::Duration& duration)
{
    return toString(QByteArray::number(ratescope::toSeconds(duration), 'g', 15) + " s");
}

template <>
inline char* toString(const ratescope::Instant& instant)
{
    return toString(instant.time_since_epoch());
}

} // namespace QTest
