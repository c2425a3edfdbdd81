#include "tests/support/Test.h"

#include <QDebug>

#include <map>

namespace ratescope::test {
namespace {

std::map<std::string, TestFactory>& registry()
{
    static std::map<std::string, TestFactory> tests;
    return tests;
}

} // namespace

bool registerTest(const char* name, TestFactory factory)
{
    return registry().emplace(name, factory).second;
}

int runTests(int argc, char** argv)
{
    // Property tests draw the same cases every time unless asked otherwise.
    if (!qEnvironmentVariableIsSet("RC_PARAMS"))
        qputenv("RC_PARAMS", "seed=1 max_success=200");

    if (argc > 1) {
        const auto found = registry().find(argv[1]);
        if (found == registry().end()) {
            qCritical() << "No test class is named" << argv[1];
            return 2;
        }
        return QTest::qExec(found->second().get(), argc - 1, argv + 1);
    }
    int failures = 0;
    for (const auto& [name, factory] : registry())
        failures += QTest::qExec(factory().get(), argc, argv);
    return failures == 0 ? 0 : 1;
}

QString inputErrorOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

} // namespace ratescope::test
