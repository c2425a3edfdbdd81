#pragma once

#include "core/secrets/Resolution.h"

#include <QUndoStack>

namespace ratescope {

/// What a command acts on.
enum class Subject : std::uint8_t { Job, RequestOnShow, OriginOnShow };

/// The profile being edited, with its history. Every editor reads and changes it only here.
class ProfileDocument final : public QObject {
    Q_OBJECT

public:
    using Change = std::function<void(Profile&)>;

    explicit ProfileDocument(Profile profile = demoProfile());

    const Profile& profile() const { return profile_; }
    /// Empty until it is saved.
    const QString& path() const { return path_; }
    bool isModified() const { return profile_ != saved_; }
    QUndoStack& undoStack() { return undo_; }

    /// The request that the editors show. Choosing one is no edit, but undo returns to the one it
    /// changes.
    const Request& request() const { return shownIn(profile_); }
    std::size_t shownIndex() const { return shown_; }
    void show(std::size_t index);
    /// The same request in a copy of the profile.
    Request& shownIn(Profile& copy) const { return copy.requests[shown_]; }
    const Request& shownIn(const Profile& copy) const { return copy.requests[shown_]; }
    Profile profileOf(Subject subject) const;

    /// Gives the values that variables get from outside the profile. It may throw InputError.
    using OutsideValues = std::function<Resolution()>;
    /// Call it again when they change.
    void setOutsideValues(OutsideValues values);
    /// The profile, less its found limit if one of those values aims it at another server.
    Profile aimedProfile() const;
    /// Those of `found` that hold for the job, wherever it is aimed.
    std::vector<KnownLimit> limitsIn(const FoundLimit& found) const;
    /// An undo step of its own. Throws InputError.
    void setLimits(const std::vector<KnownLimit>& limits);
    /// What the last response to Send once stated. It is no part of the profile unless adopted.
    void setAdvertised(FoundLimit limits, Amounts costs);
    /// Those of its limits that the profile does not know yet.
    std::vector<KnownLimit> offeredLimits() const;
    /// An undo step of its own. Throws InputError.
    void adoptAdvertised();

    /// Edits in a row with the same `what` are one undo step, until endStep().
    /// If `change` throws, nothing has changed.
    void edit(const QString& what, const Change& change);
    /// A step of its own that adds or removes requests, after which the one at `shown` is on show.
    void editList(const QString& what, const Change& change, std::size_t shown);
    void endStep() { ++step_; }

    /// Another profile altogether, with no history, and no run that follows it.
    void load(Profile profile, const QString& path = {});
    void markSaved(const QString& path);
    void markMoved(const QString& path) { markSaved(path, saved_); }
    /// It exists nowhere but here, as after a crash.
    void markUnsaved() { markSaved(path_, std::nullopt); }

    /// An editor holds text that it could not apply. An empty `problem` withdraws that.
    void setProblem(QObject* editor, const QString& problem);
    /// The first of them, naming its field; or nothing.
    QString problem() const { return problems_.empty() ? QString() : problems_.begin()->second; }
    /// The editor that holds it, or null.
    QObject* editorWithProblem() const
    {
        return problems_.empty() ? nullptr : problems_.begin()->first;
    }

    /// While a live run follows the edits, editors hold typed text back until it is committed:
    /// on the way to "500" lies "5", and on the way to any value lies none.
    void setLive(bool live);
    bool isLive() const { return live_; }

Q_SIGNALS:
    void changed();
    /// After load(), before changed().
    void loaded();
    /// Another request is on show. Before requestChanged().
    void requestSwitched();
    /// With each changed(), and each requestSwitched().
    void requestChanged();
    void savedStateChanged();
    void liveEnded();
    void advertisedChanged();
    /// The user clicked the lock of the values called `name`. Whoever holds the secrets acts on it.
    void lockRequested(const QString& name, bool locked);

private:
    class Step;
    /// Throws InputError.
    Resolution aimingValues() const;
    void set(const Profile& profile, std::size_t shown);
    void markSaved(const QString& path, std::optional<Profile> saved);

    Profile profile_;
    std::size_t shown_ = 0;
    std::optional<Profile> saved_;
    OutsideValues outsideValues_;
    FoundLimit advertised_;
    Amounts statedCosts_;
    QString path_;
    QUndoStack undo_;
    int step_ = 0;
    bool live_ = false;
    std::map<QObject*, QString> problems_;
};

} // namespace ratescope
