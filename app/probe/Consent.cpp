#include "app/probe/Consent.h"

#include "app/net/Url.h"
#include "core/profile/Requests.h"

#include <QCryptographicHash>
#include <QSettings>

#include <fmt/format.h>

#include <set>

namespace ratescope {
namespace {

constexpr auto agreedHostsKey = "probe/agreedHosts";

/// A host's name may itself be a secret, so only a digest is kept.
QString digestOfHost(const QUrl& url)
{
    return QCryptographicHash::hash(url.host().toUtf8(), QCryptographicHash::Sha256).toHex();
}

} // namespace

ProbeConsent::ProbeConsent(const RunPlan& plan)
{
    if (plan.demo) {
        target_ = "the demo API";
        return;
    }
    std::set<std::string> origins;
    std::set<std::string> methods;
    const auto agreed = QSettings().value(agreedHostsKey).toStringList();
    for (const auto index : requestsInJob(plan.info.profile.requests)) {
        const auto request = plan.requests.requestFor(1, index);
        const QUrl url(QString::fromStdString(request->url));
        const auto origin = printable(plan.redactor.redacted(originOf(url)));
        if (origins.insert(origin).second && !isLoopback(url) &&
            !agreed.contains(digestOfHost(url))) {
            newHosts_ << digestOfHost(url);
            statements_.push_back(
                fmt::format("I may test {} by sending more than it allows.", origin));
        }
        const auto method = uppered(request->method);
        if (method != "GET" && method != "HEAD" && methods.insert(method).second) {
            statements_.push_back(fmt::format(
                "Each accepted {} may change data or cost money, and I agree to repeat it.",
                printable(plan.redactor.redacted(method))));
        }
    }
    target_ = fmt::format("{}", fmt::join(origins, " and "));
}

void ProbeConsent::remember() const
{
    if (newHosts_.isEmpty())
        return;
    QSettings settings;
    settings.setValue(agreedHostsKey, settings.value(agreedHostsKey).toStringList() << newHosts_);
}

} // namespace ratescope
