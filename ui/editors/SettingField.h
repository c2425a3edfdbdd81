#pragma once

#include "core/settings/Setting.h"
#include "ui/editors/ProfileDocument.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;

namespace ratescope {

/// The editor for one row of the table of settings. Its input has the setting's key as its name.
class SettingField final : public QWidget {
public:
    SettingField(const Setting& setting, ProfileDocument& document);

    QWidget* input() const { return input_; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addSwitch(QHBoxLayout& row);
    void addChoice(QHBoxLayout& row);
    void addLine(QHBoxLayout& row);
    void addLines(QHBoxLayout& row);
    void addSlider(QHBoxLayout& row);

    void handleTyping(const QString& text);
    void commit();
    void setPending(const std::optional<QString>& text);
    void apply(const QString& text);
    void setProblem(const QString& problem);
    void showMisfit();
    void refresh(bool force);

    const Setting& setting_;
    ProfileDocument& document_;
    QWidget* input_ = nullptr;
    QLabel* problem_;
    /// A value that was applied, but makes no sense with the rest of the profile.
    QLabel* misfit_;
    QLabel* reminder_;
    /// Typed during a live run, and not yet committed.
    std::optional<QString> pending_;
    std::function<void(const QString&)> show_;
    /// The value as last seen in the document.
    std::optional<std::string> value_;
    /// What the user is typing must not be rewritten under their hands.
    bool applying_ = false;
};

/// A choice that the scroll wheel passes over, so that scrolling a form changes no setting.
QWidget* ignoringWheel(QWidget* input);

/// Adds a setting's label and field to a row, and returns the input.
QWidget* addToRow(QHBoxLayout& row, std::string_view key, ProfileDocument& document, int stretch);

} // namespace ratescope
