#include "ui/editors/ProfileDocument.h"

#include "core/base/InputError.h"
#include "core/provenance/OwnLimits.h"
#include "core/provenance/Provenance.h"
#include "core/secrets/Selection.h"

namespace ratescope {

class ProfileDocument::Step final : public QUndoCommand {
public:
    Step(ProfileDocument& document, const QString& what, Profile after, std::size_t shown)
        : QUndoCommand(what), document_(document), before_(document.profile_),
          after_(std::move(after)), shownBefore_(document.shown_), shownAfter_(shown),
          id_(document.step_)
    {
    }

    void undo() override
    {
        document_.endStep();
        restore(before_, shownBefore_);
    }
    void redo() override { restore(after_, shownAfter_); }
    int id() const override { return id_; }

    bool mergeWith(const QUndoCommand* next) override
    {
        if (next->text() != text())
            return false;
        after_ = static_cast<const Step*>(next)->after_;
        setObsolete(after_ == before_);
        return true;
    }

private:
    void restore(const Profile& profile, std::size_t shown)
    {
        document_.set(profile, before_.requests == after_.requests ? document_.shown_ : shown);
    }

    ProfileDocument& document_;
    Profile before_;
    Profile after_;
    std::size_t shownBefore_;
    std::size_t shownAfter_;
    int id_;
};

ProfileDocument::ProfileDocument(Profile profile) : profile_(std::move(profile)), saved_(profile_)
{
    constexpr int stepsKept = 500;
    undo_.setUndoLimit(stepsKept);
    connect(this, &ProfileDocument::changed, this, &ProfileDocument::requestChanged);
}

void ProfileDocument::show(std::size_t index)
{
    if (std::exchange(shown_, index) == index)
        return;
    endStep();
    Q_EMIT requestSwitched();
    Q_EMIT requestChanged();
}

Profile ProfileDocument::profileOf(Subject subject) const
{
    auto profile = profile_;
    if (subject != Subject::Job) {
        // The others stay, with no share: where the auth goes may depend on them.
        for (auto& request : profile.requests)
            request.share = 0;
        shownIn(profile).share = 1;
    }
    return subject == Subject::OriginOnShow ? withOriginOnly(std::move(profile)) : profile;
}

void ProfileDocument::setOutsideValues(OutsideValues values)
{
    outsideValues_ = std::move(values);
    Q_EMIT changed();
}

Resolution ProfileDocument::aimingValues() const
{
    const auto hasVariable = [](const Request& one) { return !variablesIn(one.url).empty(); };
    const bool canBeAimed = outsideValues_ && std::ranges::any_of(profile_.requests, hasVariable);
    return canBeAimed ? outsideValues_() : Resolution();
}

Profile ProfileDocument::aimedProfile() const
{
    auto aimed = profile_;
    if (aimed.found == FoundLimit())
        return aimed;
    try {
        settleFoundLimit(aimed, aimingValues());
    } catch (const InputError&) {
        // Nobody knows where it aims. A run or a simulation says what is wrong with the variables.
        aimed.found = {};
    }
    return aimed;
}

std::vector<KnownLimit> ProfileDocument::limitsIn(const FoundLimit& found) const
{
    try {
        return found.limit ? limitsHeldBy(profile_, found, aimingValues())
                           : std::vector<KnownLimit>();
    } catch (const InputError&) {
        return {};
    }
}

void ProfileDocument::setLimits(const std::vector<KnownLimit>& limits)
{
    endStep();
    edit("Limits", [&](Profile& profile) { setOwnLimits(profile, limits, aimingValues()); });
    endStep();
}

void ProfileDocument::setAdvertised(FoundLimit limits, Amounts costs)
{
    advertised_ = std::move(limits);
    statedCosts_ = std::move(costs);
    Q_EMIT advertisedChanged();
}

std::vector<KnownLimit> ProfileDocument::offeredLimits() const
{
    auto offered = limitsIn(advertised_);
    std::erase_if(offered, [own = limitsIn(profile_.found)](const KnownLimit& one) {
        return withAdopted(own, one) == own;
    });
    return offered;
}

void ProfileDocument::adoptAdvertised()
{
    endStep();
    edit("Limits", [this](Profile& profile) {
        auto limits = limitsIn(profile_.found);
        for (const auto& offered : offeredLimits()) {
            limits = withAdopted(std::move(limits), offered);
            adoptCosts(profile, offered.limit, statedCosts_);
        }
        setOwnLimits(profile, limits, aimingValues());
    });
    endStep();
}

void ProfileDocument::edit(const QString& what, const Change& change)
{
    auto edited = profile_;
    change(edited);
    if (edited != profile_)
        undo_.push(new Step(*this, what, std::move(edited), shown_));
}

void ProfileDocument::editList(const QString& what, const Change& change, std::size_t shown)
{
    auto edited = profile_;
    change(edited);
    endStep();
    undo_.push(new Step(*this, what, std::move(edited), shown));
    endStep();
}

void ProfileDocument::load(Profile profile, const QString& path)
{
    undo_.clear();
    live_ = false;
    profile_ = std::move(profile);
    shown_ = 0;
    markSaved(path);
    Q_EMIT loaded();
    Q_EMIT requestSwitched();
    Q_EMIT changed();
}

void ProfileDocument::markSaved(const QString& path)
{
    markSaved(path, profile_);
}

void ProfileDocument::markSaved(const QString& path, std::optional<Profile> saved)
{
    path_ = path;
    saved_ = std::move(saved);
    endStep();
    Q_EMIT savedStateChanged();
}

void ProfileDocument::setProblem(QObject* editor, const QString& problem)
{
    if (problem.isEmpty())
        problems_.erase(editor);
    else
        problems_[editor] = problem;
}

void ProfileDocument::setLive(bool live)
{
    if (std::exchange(live_, live) && !live)
        Q_EMIT liveEnded();
}

void ProfileDocument::set(const Profile& profile, std::size_t shown)
{
    shown = std::min(shown, profile.requests.size() - 1);
    const bool switches = shown != shown_ || profile.requests.size() != profile_.requests.size();
    profile_ = profile;
    shown_ = shown;
    if (switches)
        Q_EMIT requestSwitched();
    Q_EMIT changed();
    Q_EMIT savedStateChanged();
}

} // namespace ratescope
