#include "app/window/Scenarios.h"

#include "app/storage/Files.h"
#include "app/window/ProfileController.h"
#include "app/window/RunController.h"
#include "ui/theme/PlainText.h"
#include "ui/window/EntryList.h"

#include <QDir>

namespace ratescope {

std::unique_ptr<QObject> addScenarios(MainWindow& window, ProfileController& profiles,
                                      RunController& runs)
{
    std::vector<EntryList::Entry> entries;
    for (const auto& file : QDir(":/scenarios").entryInfoList(QDir::Files, QDir::Name)) {
        const auto profile = readProfile(file.filePath());
        entries.push_back({qt(profile.name), qt(profile.caption), file.filePath()});
    }
    auto* list = new EntryList("Scenarios", {});
    list->setEntries(entries);

    window.addToLibrary(list, 2);
    window.addCommand(MainWindow::Menu::Help, "scenarios", "Guided &scenarios", Qt::Key_F1,
                      [&window, list] { window.reveal(*list); });

    auto feature = std::make_unique<QObject>();
    QObject::connect(list, &EntryList::chosen, feature.get(),
                     [&profiles, &runs](const QString& path) {
                         if (!profiles.show(readProfile(path), true))
                             return;
                         runs.stopAndWait();
                         runs.run();
                     });
    return feature;
}

} // namespace ratescope
