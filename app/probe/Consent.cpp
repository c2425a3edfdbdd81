#include "app/probe/Consent.h"

#include "app/net/Url.h"

#include <QCryptographicHash>
#include <QSettings>

#include <fmt/format.h>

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
    const auto url = plan.target();
    target_ = printable(plan.redactor.redacted(originOf(url)));
    if (!isLoopback(url) &&
        !QSettings().value(agreedHostsKey).toStringList().contains(digestOfHost(url))) {
        newHost_ = digestOfHost(url);
        statements_.push_back(
            fmt::format("I may test {} by sending more than it allows.", target_));
    }
    const auto method = uppered(plan.requests.requestFor(1)->method);
    if (method != "GET" && method != "HEAD") {
        statements_.push_back(
            fmt::format("Each accepted {} may change data or cost money, and I agree to repeat it.",
                        printable(plan.redactor.redacted(method))));
    }
}

void ProbeConsent::remember() const
{
    if (newHost_.isEmpty())
        return;
    QSettings settings;
    settings.setValue(agreedHostsKey, settings.value(agreedHostsKey).toStringList() << newHost_);
}

} // namespace ratescope
