#pragma once

#include <QWidget>

#include <functional>

class QHBoxLayout;
class QLabel;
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
    };

    EntryList(const QString& name, QString emptyText);

    void setEntries(const std::vector<Entry>& entries, const QString& footer = {});
    void markCurrent(const QString& path);
    /// Beside the search field.
    void addButton(const QString& text, const std::function<void()>& action);
    /// In an entry's context menu.
    void addEntryAction(const QString& text, const QKeySequence& shortcut,
                        const std::function<void(const QString& path)>& action);

Q_SIGNALS:
    void chosen(const QString& path);

private:
    void filter();

    QString emptyText_;
    QHBoxLayout* top_;
    QLineEdit* search_;
    QListWidget* list_;
    QLabel* footer_;
};

} // namespace ratescope
