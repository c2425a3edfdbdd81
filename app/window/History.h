#pragma once

#include "app/platform/Background.h"
#include "ui/window/EntryList.h"
#include "ui/window/MainWindow.h"

#include <QDateTime>

namespace ratescope {

class Recordings;

/// The Library's list of earlier runs, each with its profile, policy and outcome.
class History final : public QObject {
    Q_OBJECT

public:
    History(MainWindow& window, Recordings& recordings);

Q_SIGNALS:
    void comparisonRequested(const QStringList& paths);

private:
    struct Described {
        QDateTime modified;
        qint64 size = 0;
        QDateTime started;
        EntryList::Entry entry;
    };
    /// By path.
    using Catalogue = std::map<QString, Described>;

    /// Reads only the files that have changed since `known`.
    static Catalogue catalogue(const Catalogue& known, const WorkWatcher& watcher);
    void refresh();
    void show(const Catalogue& catalogue);
    void compareTicked();

    MainWindow& window_;
    Recordings& recordings_;
    EntryList* list_;
    Catalogue catalogue_;
    Background reader_;
};

} // namespace ratescope
