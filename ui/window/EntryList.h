#pragma once

#include "ui/theme/Controls.h"

class QLineEdit;
class QListWidget;

namespace ratescope {

/// A searchable list of profiles, recordings or scenarios.
class EntryList final : public QWidget {
    Q_OBJECT

public:
    struct Entry {
        QString title;
        QString subtitle;
        QString path;
        /// To the right of the title.
        QString remark = {};
    };

    EntryList(const QString& name, QString emptyText);

    void setEntries(const std::vector<Entry>& entries, const QString& footer = {});
    void markCurrent(const QString& path);
    /// Beside the search field.
    void addButton(const Link& link);
    /// Gives each entry a check box, and the list more width.
    void setTickable();
    /// Their paths.
    QStringList ticked() const;
    /// In an entry's context menu.
    void addEntryAction(const QString& text, const QKeySequence& shortcut,
                        const std::function<void(const QString& path)>& action);

Q_SIGNALS:
    void chosen(const QString& path);

private:
    void focusFirstMatch();
    void filter();

    QString emptyText_;
    bool tickable_ = false;
    /// As the mouse went down, to tell a click on a check box from one on its entry.
    QStringList tickedBefore_;
    QHBoxLayout* top_;
    QLineEdit* search_;
    QListWidget* list_;
    QLabel* footer_;
};

} // namespace ratescope
