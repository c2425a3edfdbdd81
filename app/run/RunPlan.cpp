#include "app/run/RunPlan.h"

#include "app/demo/DemoServer.h"
#include "app/net/QtTransport.h"
#include "app/net/RequestTranslator.h"
#include "app/net/Url.h"
#include "app/run/RowCalls.h"
#include "app/storage/Files.h"
#include "core/profile/Job.h"
#include "core/provenance/KnownLimits.h"
#include "core/provenance/Provenance.h"
#include "core/secrets/Selection.h"

#include <QDir>
#include <QRandomGenerator>

#include <fmt/format.h>

namespace ratescope {
namespace {

bool takesSample(const RunOptions& options)
{
    return options.isSample || options.kind == RunKind::Probe;
}

/// Enough to read a response in the window.
constexpr std::size_t wholeBodyKept = 1 << 20;

std::unique_ptr<Transport> makeQtTransport(const NetworkSetup& setup)
{
    return std::make_unique<QtTransport>(setup);
}

FileContents readUploads(const std::vector<Request>& requests, const QDir& base)
{
    FileContents files;
    for (const auto& path : filesIn(requests)) {
        const auto bytes = inField("body", [&] {
            return readFile(base.absoluteFilePath(QString::fromStdString(path)), largestBody);
        });
        files[path] = std::make_shared<const std::string>(bytes.toStdString());
    }
    return files;
}

void checkAllSet(const Resolution& variables)
{
    if (variables.unset.empty())
        return;
    throw InputError(
        fmt::format("{{{{{}}}}}", fmt::join(variables.unset, "}}, {{")),
        fmt::format("not set; give it with --var {0}=…, as the environment "
                    "variable {0}, or in a .env file beside the profile{1}",
                    *variables.unset.begin(),
                    variables.columns.empty() ? "" : ", or add a column of that name to the rows"));
}

/// What is to be sent: for a probe of one request, that alone, and costs as numbers.
Profile jobOf(Profile profile, const Resolution& variables, const RunOptions& options)
{
    checkRequests(profile.requests);
    if (takesSample(options) && !profile.traffic.rows.empty()) {
        profile.traffic.firstRows = 1;
        // No row need name a request that takes nothing from the rows.
        if (profile.requests.size() > 1 &&
            variables.columns == VariableNames{std::string(requestColumn)})
            profile.traffic = {};
    }
    if (const auto job = requestsInJob(profile.requests); options.kind == RunKind::Probe) {
        if (job.size() == 1)
            profile = withOnlyRequest(std::move(profile), job.front(), variables);
        else if (!profile.traffic.rows.empty())
            throw InputError(
                "a probe repeats one row, so it measures one request. Choose it, as with --only " +
                profile.requests[job.front()].name);
    }
    checkAllSet(variables);
    checkColumnsChooseNoHost(profile, variables);
    fillCosts(profile, variables);
    return profile;
}

bool goesToDemo(std::vector<Request> requests, const Variables& values)
{
    const auto job = requestsInJob(requests);
    for (const auto index : job)
        requests[index].url =
            substituted(requests[index].url, Syntax::Url, [&](std::string_view name) {
                return isGenerated(name) ? "" : values.find(name)->second;
            });
    if (isDemoJob(requests))
        return true;
    for (const auto index : job) {
        if (isDemoTarget(requests[index].url))
            throw InputError("request " + requests[index].name,
                             "goes to the demo API, so the job's other requests must too");
    }
    return false;
}

/// Gives each origin its network, and returns the origins by request.
std::vector<std::string> planNetworks(RunPlan& plan, const std::vector<Request>& requests,
                                      const Connection& connection, const QDir& base)
{
    std::vector<std::string> origins(requests.size());
    std::map<std::string, std::size_t> places;
    plan.networkOf.resize(requests.size());
    for (const auto index : requestsInJob(requests)) {
        const auto request = plan.requests.build(index, 1);
        const QUrl url(QString::fromStdString(request.url));
        origins[index] = originOf(url);
        const auto [place, isNew] = places.try_emplace(origins[index], places.size());
        plan.networkOf[index] = place->second;
        if (isNew)
            plan.networks.push_back(setUpNetwork(connection, url, base));
        auto& network = plan.networks[place->second];
        inRequest(requests, index, [&] { checkSendable(request, network); });
        plan.redactor.add("PROXY_PASSWORD", network.proxy.password().toStdString());
        if (plan.details == Details::AllWithBodies)
            network.bodyKept = wholeBodyKept;
    }
    return origins;
}

} // namespace

RunPlan planRun(const Profile& asWritten, const Resolution& variables, const QDir& base,
                std::uint64_t seed, const RunOptions& options)
{
    const auto profile = jobOf(asWritten, variables, options);
    RunPlan plan{.info = {options.kind, profile, wallNow(), seed},
                 .provenance = provenanceOf(profile, variables),
                 .details = options.details};
    settleFoundLimit(plan.info.profile, variables);
    if (options.kind != RunKind::Probe)
        checkKnownLimits(plan.info.profile);
    plan.redactor = Redactor(profile.secrets);
    Secrets secrets;
    for (const auto& name : variables.secret)
        plan.redactor.add(name, secrets[name] = variables.values.at(name));
    // A value from the keychain or the environment may also be written out in the profile.
    plan.info.profile = withoutSecrets(std::move(plan.info.profile), std::move(secrets));

    const bool isDemo = goesToDemo(profile.requests, variables.values);
    std::string demoUrl;
    if (isDemo && options.kind == RunKind::Watched) {
        // A watch answers by itself, so nothing is sent to this.
        demoUrl = "http://localhost";
    } else if (isDemo) {
        checkLimitsFitJob(profile.demo.limits(), profile);
        plan.demo = std::make_shared<DemoServer>(profile.demo, seed);
        demoUrl = plan.demo->url();
    }
    const auto carries = carriesAuth(profile, variables);
    plan.requests = RequestFactory({.requests = profile.requests,
                                    .auth = profile.auth,
                                    .carriesAuth = carries,
                                    .values = variables.values,
                                    .files = readUploads(profile.requests, base),
                                    .demoUrl = demoUrl});

    auto connection = isDemo ? Connection() : profile.connection;
    connection.proxy = plan.requests.filled(connection.proxy);
    auto origins = planNetworks(plan, profile.requests, connection, base);
    for (std::size_t index = 0; index < origins.size(); ++index) {
        if (!carries[index])
            origins[index].clear();
    }
    if (profile.auth.kind == AuthKind::OAuth2 &&
        !std::ranges::all_of(origins, &std::string::empty)) {
        plan.tokens = planTokens(profile, std::move(origins), variables.values, connection, base);
        plan.redactor.add("PROXY_PASSWORD", plan.tokens->network.proxy.password().toStdString());
    }
    if (!profile.traffic.rows.empty()) {
        const auto& all = asWritten.requests;
        const auto only =
            takesSample(options) && all.size() > 1 ? all[requestsInJob(all).front()].name : "";
        plan.rows = std::make_shared<const RowCalls>(profile, variables, base, plan.requests, only,
                                                     options.watcher);
        plan.info.profile.traffic.calls = plan.rows->count();
    }
    plan.makeTransport = options.makeTransport ? options.makeTransport : makeQtTransport;
    return plan;
}

void keepBoundsOffRecord(RunPlan& plan, Policy chosen)
{
    plan.boundedPolicy = std::exchange(plan.info.profile.policy, std::move(chosen));
}

std::uint64_t freshSeed()
{
    return QRandomGenerator::global()->generate();
}

} // namespace ratescope
