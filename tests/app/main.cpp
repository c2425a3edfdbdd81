#include "tests/support/Test.h"
#include "tests/support/world/Sandbox.h"

#include <QApplication>

int main(int argc, char** argv)
{
    const ratescope::test::Sandbox sandbox;
    const QApplication application(argc, argv);
    return ratescope::test::runTests(argc, argv);
}
