#include "tests/support/Test.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    return ratescope::test::runTests(argc, argv);
}
