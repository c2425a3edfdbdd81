#include "app/platform/UserCommand.h"

#include "app/platform/Platform.h"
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
    if (!QDir(setup.folder).exists())
        throw InputError("the folder to run the command in does not exist");
    auto path = QStandardPaths::findExecutable(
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
    : ProcessTree({QStringList(findProgram(setup)) +
                       setup.words.mid(1).replaceInStrings("{url}", QString::fromStdString(url)),
                   environmentFor(QString::fromStdString(url)).toStringList(), setup.folder,
                   setup.readsOurInput, setup.onOutput, onEnd})
{
}

} // namespace ratescope
