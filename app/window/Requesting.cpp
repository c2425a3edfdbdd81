#include "app/window/Requesting.h"

#include "app/secrets/Surroundings.h"
#include "app/storage/RowFile.h"
#include "app/window/Recordings.h"
#include "app/window/RunController.h"
#include "app/window/SecretsController.h"
#include "core/signals/SignalReader.h"
#include "ui/editors/RequestBar.h"
#include "ui/editors/RequestEditor.h"
#include "ui/editors/RequestList.h"
#include "ui/theme/PlainText.h"
#include "ui/window/ResponsePane.h"

#include <QAction>
#include <QMenu>
#include <QSplitter>

namespace ratescope {
namespace {

void reduceToOneAttempt(Profile& profile)
{
    profile.traffic = {.rows = profile.traffic.rows};
    profile.checks = {};
    profile.policy.attempts = 1;
}

/// All that decides what Send once sends, and nothing else.
Profile sendingOf(const ProfileDocument& document)
{
    const auto& profile = document.profile();
    const auto& request = document.request();
    return {.requests = {{.method = request.method,
                          .url = request.url,
                          .headers = request.headers,
                          .body = request.body,
                          .authUse = request.authUse}},
            .auth = profile.auth,
            .traffic = {.rows = profile.traffic.rows},
            .connection = profile.connection,
            .variables = profile.variables,
            .environments = profile.environments,
            .environment = profile.environment};
}

class Requesting final : public QObject {
public:
    Requesting(MainWindow& window, ProfileDocument& document, RunModel& run,
               SecretsController& secrets, Recordings& recordings, RunController& runs)
        : window_(window), page_(window.page(PageId::Request)), document_(document), run_(run),
          secrets_(secrets), recordings_(recordings), runs_(runs)
    {
        auto* once = runs_.addStarter("sendOnce", "Send &once", Qt::CTRL | Qt::Key_Return,
                                      [this] { sendOnce(); });
        explainWithShortcut(*once, "Send one request and show its response");
        connect(&window_.requestBar(), &RequestBar::returnPressed, once, &QAction::trigger);
        page_.setPrimary(once);
        page_.setContent([this] { return makePage(); });
        addListCommands();
    }

private:
    QWidget* makePage()
    {
        list_ = new RequestList(document_);
        response_ = new ResponsePane;
        auto* editor = new RequestEditor(document_);
        connect(editor, &RequestEditor::secretsRequested, &secrets_,
                &SecretsController::enterSecrets);
        connect(list_, &RequestList::added, &window_.requestBar(), &RequestBar::continueUrl);
        connect(&document_, &ProfileDocument::loaded, this, &Requesting::forgetResponse);
        connect(&document_, &ProfileDocument::changed, this, &Requesting::readColumns);
        connect(&document_, &ProfileDocument::requestChanged, this, &Requesting::offerNextStep);
        connect(&page_, &Page::opened, this, &Requesting::readColumns);
        connect(&rowReader_, &Background::failed, list_, &RequestList::showRowProblem);
        return splitter("requests", Qt::Horizontal, list_,
                        splitter("response", Qt::Horizontal, editor, response_, {500, 450}),
                        {230, 960}, 1);
    }

    RequestList& list()
    {
        window_.showPage(PageId::Request);
        return *list_;
    }

    void addListCommands()
    {
        const auto add = [this](const char* name, const char* text, QKeyCombination keys,
                                const std::function<void()>& action) {
            return window_.addCommand(MainWindow::Menu::Edit, name, text, keys, action);
        };
        const auto step = [this](bool forward) {
            const auto count = document_.profile().requests.size();
            document_.show((document_.shownIndex() + (forward ? 1 : count - 1)) % count);
        };
        constexpr auto both = Qt::CTRL | Qt::SHIFT;
        add("addRequest", "&Add a request", both | Qt::Key_N, [this] { list().add(); });
        add("duplicateRequest", "&Duplicate the request", both | Qt::Key_D,
            [this] { list().duplicate(); });
        const std::array forSeveral{add("removeRequest", "Re&move the request", both | Qt::Key_W,
                                        [this] { list().remove(); }),
                                    add("renameRequest", "Renam&e the request",
                                        Qt::SHIFT | Qt::Key_F2, [this] { list().rename(); }),
                                    add("nextRequest", "&Next request", Qt::CTRL | Qt::Key_PageDown,
                                        [step] { step(true); }),
                                    add("previousRequest", "Pre&vious request",
                                        Qt::CTRL | Qt::Key_PageUp, [step] { step(false); })};
        window_.menu(MainWindow::Menu::Edit).addSeparator();
        const auto enable = [this, forSeveral] {
            for (auto* action : forSeveral)
                action->setEnabled(document_.profile().requests.size() > 1);
        };
        connect(&document_, &ProfileDocument::changed, this, enable);
        enable();
    }

    void readColumns()
    {
        rowReader_.cancel();
        if (document_.profile().traffic.rows.empty() || !page_.isVisible())
            return list_->showColumns(std::nullopt);
        rowReader_.request([this, profile = document_.profile(),
                            folder = folderOf(document_.path())](const WorkWatcher&) {
            return [this, columns = columnsOf(profile, folder)] { list_->showColumns(columns); };
        });
    }

    void sendOnce()
    {
        window_.showPage(PageId::Request);
        runs_.prepare(
            [this](const RunController::PlanMaker& makePlan) {
                auto plan = makePlan({.details = Details::AllWithBodies, .isSample = true},
                                     reduceToOneAttempt);
                const auto origin = plan.provenance;
                lastSent_ = sendingOf(document_);
                const auto& live = runs_.start(std::move(plan));
                response_->showWaiting();
                conclude({}, {});
                connect(&live, &LiveRun::finished, this, [this, origin, sent = ++sent_] {
                    if (sent == sent_)
                        fetchResponse(origin);
                });
            },
            Subject::RequestOnShow);
    }

    void fetchResponse(const Provenance& origin)
    {
        const auto run = run_.wholeRun();
        if (run->rows().empty())
            return response_->showNothing();
        // The last, since a redirect's hops come before it.
        const auto row = static_cast<Row>(run->rows().size() - 1);
        run_.select(row);
        const bool comes = recordings_.fetchDetail(
            row, [this, run, row, origin, sent = sent_](const AttemptDetail& detail) {
                if (sent == sent_)
                    showResponse(run->info(), run->rows()[row], detail, origin);
            });
        if (!comes)
            response_->showNothing();
    }

    void showResponse(const RunInfo& info, const Attempt& attempt, const AttemptDetail& detail,
                      const Provenance& origin)
    {
        const auto read = readSignals({.status = attempt.status,
                                       .headers = detail.responseHeaders,
                                       .body = detail.body,
                                       .received = std::chrono::time_point_cast<WallTime::duration>(
                                           info.started + attempt.ended().time_since_epoch())},
                                      info.profile.signals);
        response_->showResponse(attempt, detail, read);

        FoundLimit advertised{.measuredOn = origin};
        setKnownLimits(advertised, limitsAdvertisedBy(read));
        document_.setAdvertised(advertised, read.costs);
        if (advertised.limit)
            conclude(qt("It advertises " + counted(advertised.limit->size(), "limit")),
                     window_.linkTo(PageId::Limits, "Adopt or measure them"));
        else if (attempt.outcome == Outcome::Success)
            conclude("The request works", window_.linkTo(PageId::Limits, "Find its limits"));
    }

    void conclude(const QString& verdict, const Link& next)
    {
        verdict_ = verdict;
        next_ = next;
        offerNextStep();
    }

    /// A response says nothing of another request, or of one that has been edited since.
    void offerNextStep()
    {
        if (verdict_.isEmpty() || lastSent_ != sendingOf(document_))
            page_.clearNextStep();
        else if (const auto known = document_.limitsIn(document_.profile().found);
                 !known.empty() && document_.offeredLimits().empty())
            page_.setNextStep(qt(counted(known.size(), "limit") + " known"),
                              window_.linkTo(PageId::Plan, "Plan the job"));
        else
            page_.setNextStep(verdict_, next_);
    }

    void forgetResponse()
    {
        ++sent_;
        response_->showNothing();
        conclude({}, {});
    }

    MainWindow& window_;
    Page& page_;
    ProfileDocument& document_;
    RunModel& run_;
    SecretsController& secrets_;
    Recordings& recordings_;
    RunController& runs_;
    /// Null until the page is made.
    RequestList* list_ = nullptr;
    ResponsePane* response_ = nullptr;
    /// Counts requests and opened profiles, so that a late response cannot pass for the next one's.
    int sent_ = 0;
    Profile lastSent_;
    /// What its response showed, and the step that follows from that.
    QString verdict_;
    Link next_;
    Background rowReader_;
};

} // namespace

std::unique_ptr<QObject> addRequesting(MainWindow& window, ProfileDocument& document, RunModel& run,
                                       SecretsController& secrets, Recordings& recordings,
                                       RunController& runs)
{
    return std::make_unique<Requesting>(window, document, run, secrets, recordings, runs);
}

} // namespace ratescope
