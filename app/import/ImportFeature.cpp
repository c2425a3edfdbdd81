#include "app/import/ImportFiles.h"
#include "app/import/K6Files.h"
#include "app/storage/Files.h"
#include "app/window/FileWork.h"
#include "app/window/ProfileController.h"
#include "app/window/Recordings.h"
#include "app/window/SecretsController.h"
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

/// Brings in requests from other tools, and runs from k6.
class Importing final : public QObject {
public:
    explicit Importing(Workbench& bench) : bench_(bench), background_(bench)
    {
        auto& window = bench_.window;
        auto* import = window.addCommand(MainWindow::Menu::File, "import", "&Import…",
                                         Qt::CTRL | Qt::Key_I, [this] { openDialog(); });
        import->setToolTip("Import curl commands, a .http file, HAR or a Postman collection");
        window.requestBar().addButton(import, window.findChild<QAction*>("run"));
        window.addCommand(MainWindow::Menu::File, "openK6", "Open k&6 results…", {}, [this] {
            openK6(QFileDialog::getOpenFileNames(&bench_.window,
                                                 "k6's JSON output, from one machine or several"));
        });
        connect(&window.requestBar(), &RequestBar::commandPasted, this, &Importing::handlePaste);
        connect(bench_.profiles.get(), &ProfileController::foreignFileOpened, this,
                &Importing::openFile);
    }

private:
    ImportDialog& openDialog()
    {
        if (dialog_ && dialog_->isVisible())
            return *dialog_;
        auto* dialog = new ImportDialog(&bench_.window);
        dialog_ = dialog;
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &ImportDialog::fileRequested, this, [this, dialog] {
            if (const auto path = QFileDialog::getOpenFileName(dialog, "Import"); !path.isEmpty())
                openFile(path);
        });
        connect(dialog, &QDialog::accepted, this, [this, dialog] { take(dialog->chosen()); });
        dialog->open();
        return *dialog;
    }

    /// One request needs no dialog.
    void handlePaste(const QString& text)
    {
        try {
            auto result = importRequests(text.toStdString());
            if (result.requests.size() > 1)
                return openDialog().setText(text);
            auto& notes = result.requests.front().notes;
            notes.insert(notes.end(), result.notes.begin(), result.notes.end());
            take(result.requests);
        } catch (const InputError&) {
            // There the text can be mended, with the error beside it.
            openDialog().setText(text);
        }
    }

    void openFile(const QString& path)
    {
        if (isK6Output(path)) {
            if (dialog_)
                dialog_->reject();
            return openK6({path});
        }
        bench_.note("Reading " + path + "…");
        background_.start("Reading " + path, [this, path](const auto&) -> Background::Sequel {
            try {
                return [this, path, result = importFile(path)] {
                    bench_.note({});
                    openDialog().showFile(QFileInfo(path).fileName(), result);
                };
            } catch (const InputError& error) {
                return [this, error] {
                    bench_.note({});
                    dialog_ ? dialog_->showProblem(error.what())
                            : bench_.window.banner().complain(error.what());
                };
            }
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
        bench_.attempt([&] {
            for (const QDeadlineTimer turn(15ms); next < requests->size() && !turn.hasExpired();
                 ++next) {
                auto& request = (*requests)[next];
                const auto path = saveImported(request, ProfileController::folder());
                bench_.secrets->keepFor(path, request.profile, request.secrets);
                firstPath = next == 0 ? path : firstPath;
            }
            if (next < requests->size()) {
                bench_.note(qt(fmt::format("Saving {} of {}…", grouped(next),
                                           counted(requests->size(), "profile"))));
                return QTimer::singleShot(0, this, [this, requests, next, firstPath] {
                    saveFrom(requests, next, firstPath);
                });
            }
            bench_.note({});
            bench_.profiles->open(firstPath);
            bench_.window.banner().inform(
                qt("Saved " + counted(requests->size(), "profile") + " in ") +
                ProfileController::folder() + ". The Library tab lists them.");
        });
    }

    void showAlone(const ImportedRequest& request)
    {
        if (!bench_.profiles->show(request.profile))
            return;
        bench_.document.markUnsaved();
        bench_.secrets->adopt(request.secrets);
        std::string secrets;
        for (const auto& secret : request.secrets)
            secrets += (secrets.empty() ? ". Kept out of the profile: " : ", ") +
                       referenceTo(secret.first);
        bench_.note(qt("Imported " + request.profile.name + secrets));
        if (!request.notes.empty())
            bench_.window.banner().inform(
                qt(fmt::format("Imported. {}", fmt::join(request.notes, " "))));
    }

    void openK6(const QStringList& paths)
    {
        if (paths.isEmpty())
            return;
        bench_.note("Reading k6's results…");
        const auto recording = Recordings::stampedPath(Recordings::historyFolder(), "k6");
        background_.start("Reading k6's results", [this, paths, recording](const auto&) {
            const auto notes = recordK6Files(paths, recording);
            return [this, recording, notes] {
                bench_.recordings->open(recording);
                bench_.note(qt(fmt::format("Read k6's results. {}", fmt::join(notes, " "))));
            };
        });
    }

    Workbench& bench_;
    QPointer<ImportDialog> dialog_;
    FileWork background_;
};

} // namespace

std::unique_ptr<QObject> addImporting(Workbench& bench)
{
    return std::make_unique<Importing>(bench);
}

} // namespace ratescope
