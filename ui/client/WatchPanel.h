#pragma once

#include "core/watch/WatchedProfile.h"
#include "ui/editors/ProfileDocument.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QVBoxLayout;

namespace ratescope {

class CommandEditor;

/// How the user's program is to be watched. Only the limits and faults are part of the profile.
class WatchPanel final : public QWidget {
    Q_OBJECT

public:
    explicit WatchPanel(ProfileDocument& document);

    WatchChoices choices() const;
    /// Zero for any free one. Throws InputError.
    std::uint16_t port() const;
    CommandEditor& command() const { return *command_; }
    void setPacing();
    /// What the command has printed. With nothing, its pane is out of sight.
    void showOutput(const QString& text);
    /// Switches off what cannot change during a watch.
    void setWatching(bool watching);

Q_SIGNALS:
    void choicesChanged();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();

    ProfileDocument& document_;
    CommandEditor* command_;
    QLineEdit* port_;
    QComboBox* answers_;
    QCheckBox* paces_;
    QLabel* paceNote_;
    QCheckBox* addsFaults_;
    QLabel* limitsNote_;
    QPlainTextEdit* output_;
    QVBoxLayout* column_;
    /// Made when it is first seen.
    QWidget* faults_ = nullptr;
    bool watching_ = false;
    bool wasDemo_ = false;
};

} // namespace ratescope
