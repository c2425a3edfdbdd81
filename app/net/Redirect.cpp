#include "app/net/Redirect.h"

#include "app/net/Url.h"

namespace ratescope {

std::optional<WireRequest> redirectedRequest(const WireRequest& request, const WireResult& result,
                                             Redirects redirects)
{
    constexpr std::array statuses{301, 302, 303, 307, 308};
    if (redirects == Redirects::None || result.fault != Fault::None ||
        std::ranges::find(statuses, result.status) == statuses.end())
        return std::nullopt;
    const auto* location = findHeader(result.headers, "location");
    if (!location || location->value.empty())
        return std::nullopt;

    const QUrl from(QString::fromStdString(request.url));
    const auto to = from.resolved(QUrl(QString::fromStdString(location->value)))
                        .adjusted(QUrl::RemoveUserInfo | QUrl::RemoveFragment);
    const bool allowedScheme =
        to.scheme() == "https" || (to.scheme() == "http" && from.scheme() == "http");
    if (!to.isValid() || to.host().isEmpty() || !allowedScheme)
        return std::nullopt;

    auto next = request;
    next.url = to.toEncoded().toStdString();
    if ((result.status == 303 && request.method != "HEAD") ||
        (result.status < 303 && request.method == "POST")) {
        next.method = "GET";
        next.body = nullptr;
        std::erase_if(next.headers, [](const Header& header) {
            return lowered(header.name).starts_with("content-");
        });
    }
    if (originOf(to) == originOf(from))
        return next;
    if (redirects != Redirects::Any || next.body)
        return std::nullopt;
    next.headers.clear();
    return next;
}

} // namespace ratescope
