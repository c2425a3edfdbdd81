#pragma once

#include "app/net/NetworkSetup.h"
#include "app/net/Transport.h"
#include "app/run/RequestFactory.h"
#include "app/run/TokenPlan.h"
#include "core/base/WorkWatcher.h"
#include "core/redaction/Redactor.h"
#include "core/results/RunInfo.h"
#include "core/secrets/Resolution.h"

namespace ratescope {

class DemoServer;
class RowCalls;

/// Which attempts keep their headers and body.
enum class Details : std::uint8_t { OfFailedCalls, All, AllWithBodies };

/// Called on the worker thread.
using TransportMaker = std::function<std::unique_ptr<Transport>(const NetworkSetup&)>;

/// What a plan is made for, apart from its profile.
struct RunOptions {
    RunKind kind = RunKind::Live;
    Details details = Details::All;
    /// It tries the job's only request, with the first row that is for that request. A probe always
    /// does.
    bool isSample = false;
    /// Null for the real network.
    TransportMaker makeTransport;
    /// Follows the checking of the rows.
    WorkWatcher watcher;
};

/// Everything a live run needs, checked, so that nothing is sent for a run that cannot work.
/// It is not changed afterwards: for another run, make another plan.
struct RunPlan {
    RunInfo info;
    /// Where the requests really go, with every variable filled in.
    Provenance provenance;
    RequestFactory requests;
    /// Null for a job without rows.
    std::shared_ptr<const RowCalls> rows;
    /// For OAuth 2.
    std::optional<TokenPlan> tokens;
    /// One for each origin, since each has its own proxy and protocol.
    std::vector<NetworkSetup> networks;
    /// By request, its place in `networks`.
    std::vector<std::size_t> networkOf;
    Redactor redactor;
    Details details = Details::All;
    /// Already listening, if the target is "demo" and this is no watch.
    std::shared_ptr<DemoServer> demo;
    TransportMaker makeTransport;
    /// What the run follows in place of the profile's policy, if it has bounds of its own.
    std::optional<Policy> boundedPolicy;

    /// Where the first call goes.
    QUrl target() const { return QUrl(QString::fromStdString(requests.requestFor(1)->url)); }
};

/// `profile` has been through protectSecrets(), and `base` is where its relative paths start.
/// Throws InputError, or SystemError if the demo API cannot start.
RunPlan planRun(const Profile& profile, const Resolution& variables, const QDir& base,
                std::uint64_t seed, const RunOptions& options = {});

/// For a plan whose policy is `chosen` within tighter bounds. The run keeps to them, but is shown
/// and recorded as one of `chosen`, so that they are never taken for the user's settings.
void keepBoundsOffRecord(RunPlan& plan, Policy chosen);

std::uint64_t freshSeed();

} // namespace ratescope
