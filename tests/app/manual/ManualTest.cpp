#include "tests/support/Test.h"
#include "tests/support/world/Program.h"
#include "tests/support/world/RealServers.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>

namespace ratescope::test {
namespace {

/// A block of a guide's commands, and the lines that the guide says they print.
struct Step {
    QString commands;
    QStringList printed;
};

QList<Step> stepsOf(const QString& guide)
{
    static const QRegularExpression blocks("```sh\n(.*?)```\n(?:```text\n(.*?)```)?",
                                           QRegularExpression::DotMatchesEverythingOption);
    // A line may stop early, or end in seconds that differ from run to run.
    static const QRegularExpression looseEnd("(…|[0-9.]+ s[.])$",
                                             QRegularExpression::MultilineOption);
    QList<Step> steps;
    for (const auto& block : blocks.globalMatch(guide)) {
        steps.push_back({block.captured(1),
                         block.captured(2).remove(looseEnd).split('\n', Qt::SkipEmptyParts)});
    }
    return steps;
}

QString withFreePorts(QString guide)
{
    for (const auto* port : {"8080", "8081"})
        guide.replace(port, QString::number(freePort()));
    return guide;
}

bool hasHeading(const QString& page, QString anchor)
{
    const auto heading = "^#+ " + anchor.replace('-', "[^\\w\n]+") + "$";
    return page.contains(QRegularExpression(
        heading, QRegularExpression::MultilineOption | QRegularExpression::CaseInsensitiveOption));
}

} // namespace

class ManualTest : public QObject {
    Q_OBJECT

    const QDir docs_{SOURCE_DIR "/docs"};

private Q_SLOTS:
    void aGuideDoesWhatItSays_data()
    {
        QTest::addColumn<QString>("guide");
        for (const auto& name : docs_.entryList({"guide-*.md"}))
            QTest::newRow(qPrintable(name)) << QString(contentsOf(docs_.filePath(name)));
    }

    void aGuideDoesWhatItSays()
    {
        QFETCH(QString, guide);
        const auto steps = stepsOf(withFreePorts(guide));
        QVERIFY(!steps.isEmpty());

        // /usr/bin has the Python to which ./dev adds requests.
        const ScopedVariable path("PATH", QFileInfo(PROGRAM).path().toUtf8() + ":/usr/bin:/bin");
        const QTemporaryDir folder;
        QProcess shell;
        shell.setWorkingDirectory(folder.path());
        shell.setProcessChannelMode(QProcess::MergedChannels);
        shell.start("bash", {"-e"});
        shell.write("trap 'kill $(jobs -p)' EXIT\n");
        const auto endServers = qScopeGuard([&] {
            shell.terminate();
            shell.waitForFinished();
        });

        for (const auto& [commands, printed] : steps) {
            shell.write(("{\n" + commands + "} </dev/null\necho End of step\n").toUtf8());
            const auto expected = printed + QStringList{"End of step"};
            QByteArray output;
            // A server in the background may print after its step has ended.
            const auto hasPrintedAll = [&] {
                output += shell.readAll();
                return std::ranges::all_of(
                    expected, [&](const QString& line) { return output.contains(line.toUtf8()); });
            };
            std::ignore = QTest::qWaitFor(
                [&] { return hasPrintedAll() || shell.state() == QProcess::NotRunning; }, 80'000);
            QVERIFY2(hasPrintedAll(), (commands.toUtf8() + "printed:\n" + output).constData());
        }
    }

    void everyPageIsListedAndEveryLinkLeadsSomewhere()
    {
        const QString readme = contentsOf(SOURCE_DIR "/README.md");
        QStringList pages{SOURCE_DIR "/README.md", SOURCE_DIR "/CHANGELOG.md"};
        for (const auto& name : docs_.entryList({"*.md"})) {
            QVERIFY2(readme.contains("](docs/" + name + ") |"), qPrintable(name));
            pages.push_back(docs_.filePath(name));
        }
        static const QRegularExpression links("\\]\\(([^:)#]*)#?([^:)]*)\\)");
        for (const auto& page : pages) {
            for (const auto& link : links.globalMatch(contentsOf(page))) {
                const auto file = link.captured(1);
                const auto anchor = link.captured(2);
                const QString target =
                    contentsOf(file.isEmpty() ? page : QFileInfo(page).dir().filePath(file));
                QVERIFY2(anchor.isEmpty() ? !target.isEmpty() : hasHeading(target, anchor),
                         qPrintable(page + ": " + link.captured()));
            }
        }
    }
};

RATESCOPE_TEST(ManualTest)

} // namespace ratescope::test

#include "ManualTest.moc"
