#include "app/window/Library.h"

#include "app/secrets/Keychain.h"
#include "app/storage/Files.h"
#include "app/window/ProfileController.h"
#include "app/window/SecretsController.h"
#include "core/profile/file/ProfileFormat.h"
#include "core/provenance/Provenance.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Dialogs.h"
#include "ui/window/EntryList.h"

#include <QAction>
#include <QFileDialog>
#include <QInputDialog>
#include <QSettings>
#include <QTimer>

namespace ratescope {
namespace {

QString stemOf(const QString& path)
{
    return QFileInfo(path).fileName().chopped(std::ssize(profileSuffix));
}

QString describeProfileFile(const QString& path)
{
    try {
        const auto profile = withoutSecrets(readProfile(path));
        const auto& first = profile.requests.front();
        return qt(profile.requests.size() > 1 ? describeTarget(profile)
                                              : first.method + " " + first.url);
    } catch (const InputError& error) {
        return "Broken: " + qt(error.problem());
    }
}

class Library final : public QObject {
public:
    Library(MainWindow& window, ProfileDocument& document, SecretsController& secrets,
            ProfileController& profiles)
        : window_(window), document_(document), secrets_(secrets), profiles_(profiles),
          list_(new EntryList("Profiles", "Profiles that you save or import are listed here."))
    {
        window_.addToLibrary(list_, 0);
        list_->addButton({"New", [this] { create(); }});
        list_->addButton({"Folder…", [this] { chooseFolder(); }});
        list_->addEntryAction("Rename…", Qt::Key_F2, [this](const QString& path) { rename(path); });
        list_->addEntryAction("Duplicate", Qt::CTRL | Qt::Key_D,
                              [this](const QString& path) { duplicate(path); });
        list_->addEntryAction("Move to the trash", QKeySequence::Delete,
                              [this](const QString& path) { trash(path); });
        list_->addEntryAction("Delete for good…", Qt::SHIFT | Qt::Key_Delete,
                              [this](const QString& path) { deleteForGood(path); });
        connect(list_, &EntryList::chosen, this, [this](const QString& path) {
            if (path != document_.path())
                profiles_.open(path);
            list_->markCurrent(document_.path());
        });
        connect(&document_, &ProfileDocument::savedStateChanged, this, &Library::offerNextStep);

        // One rescan for a burst of changes, and none before the window is up.
        rescan_.setSingleShot(true);
        rescan_.start(50ms);
        connect(&rescan_, &QTimer::timeout, this, &Library::scan);
        connect(&rescan_, &QTimer::timeout, this, &Library::dropAbandonedSecrets,
                Qt::SingleShotConnection);
        connect(&watcher_, &QFileSystemWatcher::directoryChanged, &rescan_,
                qOverload<>(&QTimer::start));
        connect(&document_, &ProfileDocument::savedStateChanged, this, [this] {
            if (std::exchange(openPath_, document_.path()) != document_.path())
                rescan_.start();
        });
    }

private:
    void offerNextStep()
    {
        auto& page = window_.page(PageId::Library);
        if (document_.path().isEmpty())
            return page.clearNextStep();
        page.setNextStep(QFileInfo(document_.path()).fileName().remove(qt(profileSuffix)).left(60) +
                             " is open",
                         window_.linkTo(PageId::Request, "Go to its requests"));
    }

    void scan()
    {
        const QDir folder(ProfileController::folder());
        if (folder.exists() && !watcher_.directories().contains(folder.path()))
            watcher_.addPath(folder.path());
        std::vector<EntryList::Entry> entries;
        for (const auto& file : folder.entryInfoList({"*" + qt(profileSuffix)}, QDir::Files,
                                                     QDir::Name | QDir::IgnoreCase)) {
            auto& [modified, description] = descriptions_[file.absoluteFilePath()];
            if (std::exchange(modified, file.lastModified()) != file.lastModified())
                description = describeProfileFile(file.filePath());
            entries.push_back({stemOf(file.filePath()), description, file.absoluteFilePath()});
        }
        list_->setEntries(entries);
        list_->setToolTip(plainTooltip(folder.path()));
        list_->markCurrent(document_.path());
    }

    void chooseFolder()
    {
        if (const auto folder = QFileDialog::getExistingDirectory(&window_, "Folder of profiles",
                                                                  ProfileController::folder());
            !folder.isEmpty()) {
            QSettings().setValue("profiles/folder", folder);
            scan();
        }
    }

    /// Empty if the user cancelled. Throws InputError if the name cannot be had.
    QString askForPath(const QString& title, const QString& suggestion)
    {
        const auto name =
            QInputDialog::getText(&window_, title, "Name:", QLineEdit::Normal, suggestion)
                .trimmed();
        if (name.isEmpty() || name == suggestion)
            return {};
        auto path = QDir(ProfileController::folder()).absoluteFilePath(name + qt(profileSuffix));
        if (name.contains('/') || name.contains('\\') || name.startsWith('.'))
            throw InputError(name.toStdString(), "a name cannot hold a slash or begin with a dot");
        if (QFileInfo::exists(path))
            throw InputError(name.toStdString(), "a profile of that name exists already");
        return path;
    }

    void create()
    {
        window_.attempt([this] {
            if (const auto path = askForPath("New profile", {}); !path.isEmpty()) {
                QDir().mkpath(ProfileController::folder());
                writeFile(path, formatProfile({}));
                profiles_.open(path);
                scan();
            }
        });
    }

    static void check(const QFile& file, const QString& path)
    {
        if (file.error() != QFile::NoError)
            throw SystemError((path + ": " + file.errorString()).toStdString());
    }

    void rename(const QString& from)
    {
        window_.attempt([&] {
            if (const auto to = askForPath("Rename profile", stemOf(from)); !to.isEmpty()) {
                QFile file(from);
                file.rename(to);
                check(file, to);
                profiles_.handleRename(from, to);
                secrets_.handleRename(from, to);
                scan();
            }
        });
    }

    void duplicate(const QString& from)
    {
        window_.attempt([&] {
            const auto to =
                unusedPath(QFileInfo(from).path(), stemOf(from) + "-copy", profileSuffix);
            QFile file(from);
            file.copy(to);
            check(file, to);
            secrets_.handleCopy(from, to);
            scan();
        });
    }

    void deleteForGood(const QString& path)
    {
        if (!ask(&window_, "Delete " + stemOf(path) + " for good?",
                 "Its secrets are deleted from the keychain too. This cannot be undone.",
                 {"Delete"}, true))
            return;
        window_.attempt([&] {
            QFile file(path);
            file.remove();
            check(file, path);
            secrets_.handleDeletion(path);
            window_.note("Deleted " + stemOf(path));
            scan();
        });
    }

    void dropAbandonedSecrets()
    {
        for (const auto& path : abandonedProfiles(QDateTime::currentDateTimeUtc()))
            secrets_.handleDeletion(path);
    }

    void trash(const QString& path)
    {
        window_.attempt([&] {
            QFile file(path);
            if (!file.moveToTrash())
                throw SystemError((path + " is still there: it could not be moved to the trash: " +
                                   file.errorString())
                                      .toStdString());
            noteTrashed(path, file.fileName());
            window_.note("Moved " + stemOf(path) + " to the trash");
            scan();
        });
    }

    MainWindow& window_;
    ProfileDocument& document_;
    SecretsController& secrets_;
    ProfileController& profiles_;
    EntryList* list_;
    QFileSystemWatcher watcher_;
    QTimer rescan_;
    QString openPath_;
    /// By path, with the time of the file described, so that a rescan reads only what changed.
    std::map<QString, std::pair<QDateTime, QString>> descriptions_;
};

} // namespace

std::unique_ptr<QObject> addLibrary(MainWindow& window, ProfileDocument& document,
                                    SecretsController& secrets, ProfileController& profiles)
{
    return std::make_unique<Library>(window, document, secrets, profiles);
}

} // namespace ratescope
