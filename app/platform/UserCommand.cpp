#include "app/platform/UserCommand.h"

#include "app/platform/Platform.h"
#include "app/platform/ProcessKeeper.h"
#include "core/base/InputError.h"

#include <QDir>
#include <QStandardPaths>

namespace ratescope {
namespace {

QString findProgram(const UserCommand::Setup& setup)
{
    const auto name = setup.words.value(0);
    if (name.isEmpty())
        throw InputError("the command is empty");
    const auto path = QStandardPaths::findExecutable(
        name.contains('/') ? QDir(setup.folder).absoluteFilePath(name) : name);
    if (path.isEmpty())
        throw InputError(name.contains(' ')
                             ? "the command's first word holds spaces, and is no program. No shell "
                               "reads it, so give each word by itself"
                             : "no program \"" + name.toStdString() + "\" was found to run");
    return path;
}

QProcessEnvironment environmentFor(const QString& url)
{
    auto environment = startingEnvironment();
    environment.insert("RATESCOPE_URL", url);
    // A proxy that the environment names could not reach this machine's loopback.
    const auto unproxied = environment.value("no_proxy", environment.value("NO_PROXY"));
    for (const auto* name : {"no_proxy", "NO_PROXY"}) {
        if (const auto hosts = environment.value(name, unproxied); hosts != "*")
            environment.insert(name, (hosts.isEmpty() ? hosts : hosts + ",") + "127.0.0.1");
    }
    return environment;
}

} // namespace

void UserCommand::check(const Setup& setup)
{
    findProgram(setup);
}

UserCommand::UserCommand(const Setup& setup, const std::string& url,
                         const std::function<void(int)>& onEnd)
{
    const auto address = QString::fromStdString(url);
    process_.setProgram(findProgram(setup));
    process_.setArguments(setup.words.mid(1).replaceInStrings("{url}", address));
    process_.setProcessEnvironment(environmentFor(address));
    process_.setWorkingDirectory(setup.folder);
    if (setup.readsOurInput)
        process_.setInputChannelMode(QProcess::ForwardedInputChannel);
    else
        process_.setStandardInputFile(QProcess::nullDevice());
    process_.setProcessChannelMode(setup.onOutput ? QProcess::MergedChannels
                                                  : QProcess::ForwardedChannels);
    keepWholeTree(process_, !setup.onOutput);

    QObject::connect(&process_, &QProcess::readyRead,
                     [this, onOutput = setup.onOutput] { onOutput(process_.readAll()); });
    QObject::connect(&process_, &QProcess::finished, onEnd);
    process_.start();
    if (!process_.waitForStarted())
        throw InputError(setup.words.front().toStdString(),
                         "cannot be run: " + process_.errorString().toStdString());
}

UserCommand::~UserCommand()
{
    process_.disconnect();
    if (isRunning()) {
        end();
        process_.waitForFinished();
    }
}

} // namespace ratescope
