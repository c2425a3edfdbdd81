#include "app/run/RunPlan.h"

#include "app/demo/DemoServer.h"
#include "app/net/QtTransport.h"
#include "app/net/Url.h"
#include "app/storage/Files.h"
#include "core/request/Encoding.h"

#include <QDir>
#include <QRandomGenerator>

#include <fmt/format.h>

namespace ratescope {
namespace {

constexpr qint64 largestUpload = 256 << 20;

FileContents readUploads(const Request& request, const QDir& base)
{
    FileContents files;
    for (const auto& path : filesIn(request)) {
        const auto bytes = inField("body", [&] {
            return readFile(base.absoluteFilePath(QString::fromStdString(path)), largestUpload);
        });
        files[path] = std::make_shared<const std::string>(bytes.toStdString());
    }
    return files;
}

WireRequest tokenRequestFor(const Auth& auth, const RequestFactory& requests)
{
    const auto encoded = [&](const std::string& text) {
        return percentEncoded(trimmed(requests.filled(text)));
    };
    const auto url = inField("auth.token-url", [&] {
        return parseHttpUrl(requests.filled(auth.tokenUrl, Syntax::Url));
    });
    WireRequest request{
        "POST",
        url.toEncoded().toStdString(),
        {{"Content-Type", "application/x-www-form-urlencoded"}, {"Accept", "application/json"}}};
    std::string form = "grant_type=client_credentials";
    if (!auth.scope.empty())
        form += "&scope=" + encoded(auth.scope);
    if (auth.clientAuth == ClientAuth::Body)
        form += fmt::format("&client_id={}&client_secret={}", encoded(auth.clientId),
                            encoded(auth.clientSecret));
    else
        setHeader(request.headers, "Authorization",
                  "Basic " +
                      base64Encoded(encoded(auth.clientId) + ":" + encoded(auth.clientSecret)));
    request.body = std::make_shared<const std::string>(form);
    return request;
}

} // namespace

RunPlan planRun(const Profile& profile, const Resolution& variables, const QDir& base,
                std::uint64_t seed)
{
    if (!variables.unset.empty()) {
        const auto& name = *variables.unset.begin();
        throw InputError(fmt::format("{{{{{}}}}}", fmt::join(variables.unset, "}}, {{")),
                         fmt::format("not set; give it with --var {0}=…, as the environment "
                                     "variable {0}, or in a .env file beside the profile",
                                     name));
    }
    RunPlan plan{.info = {.profile = profile, .started = wallNow(), .seed = seed}};
    for (const auto& name : variables.secret)
        plan.redactor.add(name, variables.values.at(name));

    const auto url = substituted(profile.request.url, Syntax::Url, [&](std::string_view name) {
        return isGenerated(name) ? "" : variables.values.find(name)->second;
    });
    if (isDemoTarget(url))
        plan.demo = std::make_shared<DemoServer>(profile.demo, seed);
    plan.requests =
        RequestFactory(profile.request, variables.values, readUploads(profile.request, base),
                       plan.demo ? plan.demo->url() : "");
    if (profile.request.auth.kind == AuthKind::OAuth2)
        plan.tokenRequest = tokenRequestFor(profile.request.auth, plan.requests);

    auto connection = plan.demo ? Connection() : profile.connection;
    connection.proxy = plan.requests.filled(connection.proxy);
    plan.network = setUpNetwork(connection, plan.target(), base);
    plan.redactor.add("PROXY_PASSWORD", plan.network.proxy.password().toStdString());
    plan.makeTransport = [](const NetworkSetup& setup) {
        return std::make_unique<QtTransport>(setup);
    };
    return plan;
}

std::uint64_t freshSeed()
{
    return QRandomGenerator::global()->generate();
}

} // namespace ratescope
