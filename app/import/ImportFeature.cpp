#include "app/import/ImportFeature.h"

#include "app/import/ImportFiles.h"
#include "app/import/K6Files.h"
#include "app/storage/Files.h"
#include "app/window/FileWork.h"
#include "app/window/ProfileController.h"
#include "app/window/Recordings.h"
#include "app/window/SecretsController.h"
#include "core/import/Environments.h"
#include "core/import/Scope.h"
#include "core/import/Together.h"
#include "core/request/Origin.h"
#include "ui/editors/RequestBar.h"
#include "ui/exchange/ImportDialog.h"
#include "ui/theme/PlainText.h"
#include "ui/window/Banner.h"

#include <QAction>
#include <QDeadlineTimer>
#include <QFileDialog>
#include <QPointer>
#include <QTimer>

#include <fmt/format.h>

namespace ratescope {
namespace {

class Importing final : public QObject {
public:
    Importing(MainWindow& window, ProfileDocument& document, SecretsController& secrets,
              ProfileController& profiles, Recordings& recordings)
        : window_(window), document_(document), secrets_(secrets), profiles_(profiles),
          recordings_(recordings), background_(window)
    {
        auto* import = window_.addCommand(MainWindow::Menu::File, "import", "&Import…",
                                          Qt::CTRL | Qt::Key_I, [this] { openDialog(); });
        import->setToolTip("Import curl commands, a .http file, HAR, Postman or OpenAPI");
        window_.page(PageId::Library).setPrimary(import);
        window_.page(PageId::Request).addSecondary(import);
        window_.addCommand(MainWindow::Menu::File, "openK6", "Open k&6 results…", {}, [this] {
            openK6(QFileDialog::getOpenFileNames(&window_,
                                                 "k6's JSON output, from one machine or several"));
        });
        connect(&window_.requestBar(), &RequestBar::commandPasted, this, &Importing::handlePaste);
        connect(&profiles_, &ProfileController::foreignFileOpened, this,
                [this](const QString& path) { openFiles({path}); });
    }

private:
    ImportDialog& openDialog()
    {
        if (dialog_ && dialog_->isVisible())
            return *dialog_;
        auto* dialog = new ImportDialog(&window_);
        dialog_ = dialog;
        shownFiles_.clear();
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &ImportDialog::fileRequested, this, [this, dialog] {
            if (const auto paths = QFileDialog::getOpenFileNames(dialog, "Import");
                !paths.isEmpty())
                openFiles(paths);
        });
        connect(dialog, &QDialog::accepted, this, [this, dialog] {
            auto requests = dialog->chosen();
            if (requests.empty())
                addToOpenProfile(dialog->environments());
            else if (dialog->wantsOneProfile())
                showAlone(importTogether(std::move(requests), nameOfJobFrom(shownFiles_)));
            else
                take(std::move(requests));
        });
        dialog->open();
        return *dialog;
    }

    /// One request needs no dialog.
    void handlePaste(const QString& text)
    {
        try {
            auto result = importRequests(text.toStdString());
            if (result.requests.size() != 1)
                return openDialog().setText(text);
            auto& notes = result.requests.front().notes;
            notes.insert(notes.end(), result.notes.begin(), result.notes.end());
            if (belongsToOpenProfile(result.requests.front()))
                window_.attempt([&] { replaceRequestOnShow(result.requests.front()); });
            else
                take(result.requests);
        } catch (const InputError&) {
            // There the text can be mended, with the error beside it.
            openDialog().setText(text);
        }
    }

    /// A command for another server starts a profile of its own, unless it is part of a job.
    bool belongsToOpenProfile(const ImportedRequest& pasted) const
    {
        return document_.profile().requests.size() > 1 ||
               originIn(pasted.profile.requests.front().url) == originIn(document_.request().url);
    }

    void replaceRequestOnShow(const ImportedRequest& pasted)
    {
        ImportedRequest job{.profile = document_.profile(), .secrets = secrets_.atHand().typed};
        replaceRequest(job, document_.shownIndex(), pasted);
        secrets_.adopt(job.secrets);
        document_.editList(
            "Paste request", [&](Profile& profile) { profile = job.profile; },
            document_.shownIndex());
        window_.note("The command has replaced the request on show");
        showNotes(job.notes);
    }

    void showNotes(const Notes& notes)
    {
        if (!notes.empty())
            window_.banner().inform(qt(fmt::format("Imported. {}", fmt::join(notes, " "))));
    }

    /// Environments and the requests that use them may be chosen together, or in either order.
    void openFiles(const QStringList& paths)
    {
        if (isK6Output(paths.front())) {
            if (dialog_)
                dialog_->reject();
            return openK6(paths);
        }
        const bool isOpen = dialog_ && dialog_->isVisible();
        const auto known = isOpen ? dialog_->environments() : Environments();
        const auto shown = isOpen ? shownFiles_ : QStringList();
        const auto reading = "Reading " + paths.join(", ");
        window_.note(reading + "…");
        background_.start(reading, [this, paths, known, shown](const auto&) -> Background::Sequel {
            try {
                auto files = paths;
                auto result = importFiles(files, known);
                if (result.requests.empty() && !shown.isEmpty())
                    result = importFiles(files = shown + paths, known);
                return [this, files, result] { showFiles(files, result); };
            } catch (const InputError& error) {
                return [this, error] {
                    window_.note({});
                    dialog_ ? dialog_->showProblem(error.what())
                            : window_.banner().complain(error.what());
                };
            }
        });
    }

    void showFiles(const QStringList& paths, const ImportResult& result)
    {
        QStringList names;
        for (const auto& path : paths)
            names.append(QFileInfo(path).fileName());
        window_.note({});
        openDialog().showFile(names.join(", "), result);
        shownFiles_ = result.requests.empty() ? QStringList() : paths;
    }

    void addToOpenProfile(const Environments& environments)
    {
        window_.attempt([&] {
            ImportedRequest open{.profile = document_.profile()};
            addEnvironments(open, environments);
            secrets_.adopt(open.secrets);
            document_.edit("Add environments", [&](Profile& profile) { profile = open.profile; });
            secrets_.protect();
            document_.markUnsaved();
            window_.banner().inform(
                qt(fmt::format("Added to this profile: {}. {}", describeEnvironments(environments),
                               fmt::join(open.notes, " "))));
        });
    }

    /// One request is opened, and saved only when the user says so. Several go to the library.
    void take(std::vector<ImportedRequest> requests)
    {
        if (requests.size() == 1)
            return showAlone(requests.front());
        saveFrom(std::make_shared<std::vector<ImportedRequest>>(std::move(requests)), 0, {});
    }

    /// A few at each turn of the event loop, each with its secrets, so that the window goes on.
    void saveFrom(const std::shared_ptr<std::vector<ImportedRequest>>& requests, std::size_t next,
                  QString firstPath)
    {
        window_.attempt([&] {
            for (const QDeadlineTimer turn(15ms); next < requests->size() && !turn.hasExpired();
                 ++next) {
                auto& request = (*requests)[next];
                const auto path = saveImported(request, ProfileController::folder());
                secrets_.keepFor(path, request.profile, request.secrets);
                firstPath = next == 0 ? path : firstPath;
            }
            if (next < requests->size()) {
                window_.note(qt(fmt::format("Saving {} of {}…", grouped(next),
                                            counted(requests->size(), "profile"))));
                return QTimer::singleShot(0, this, [this, requests, next, firstPath] {
                    saveFrom(requests, next, firstPath);
                });
            }
            window_.note({});
            profiles_.open(firstPath);
            window_.banner().inform(qt("Saved " + counted(requests->size(), "profile") + " in ") +
                                    ProfileController::folder() + ". The Library lists them.");
        });
    }

    void showAlone(const ImportedRequest& request)
    {
        if (!profiles_.show(request.profile))
            return;
        document_.markUnsaved();
        secrets_.adopt(request.secrets);
        std::string secrets;
        for (const auto& secret : request.secrets)
            secrets += (secrets.empty() ? ". Kept out of the profile: " : ", ") +
                       referenceTo(secret.first);
        window_.note(qt("Imported " + request.profile.name + secrets));
        showNotes(request.notes);
    }

    void openK6(const QStringList& paths)
    {
        if (paths.isEmpty())
            return;
        window_.note("Reading k6's results…");
        const auto recording = Recordings::stampedPath(Recordings::historyFolder(), "k6");
        background_.start("Reading k6's results", [this, paths, recording](const auto&) {
            const auto notes = recordK6Files(paths, recording);
            return [this, recording, notes] {
                recordings_.open(recording);
                window_.note(qt(fmt::format("Read k6's results. {}", fmt::join(notes, " "))));
            };
        });
    }

    MainWindow& window_;
    ProfileDocument& document_;
    SecretsController& secrets_;
    ProfileController& profiles_;
    Recordings& recordings_;
    QPointer<ImportDialog> dialog_;
    /// Those whose requests the dialog shows.
    QStringList shownFiles_;
    FileWork background_;
};

} // namespace

std::unique_ptr<QObject> addImporting(MainWindow& window, ProfileDocument& document,
                                      SecretsController& secrets, ProfileController& profiles,
                                      Recordings& recordings)
{
    return std::make_unique<Importing>(window, document, secrets, profiles, recordings);
}

} // namespace ratescope
