#include "app/net/Url.h"

#include "core/base/InputError.h"
#include "core/base/Text.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace ratescope {

QUrl parseHttpUrl(std::string_view text)
{
    text = trimmed(text);
    if (text.empty())
        throw InputError("is empty; give one such as https://api.example.com/items, or demo");
    if (printable(text) != text)
        throw InputError("holds a line break or another control character");
    const auto scheme = lowered(text.substr(0, text.find("://")));
    if (scheme != "http" && scheme != "https")
        throw InputError("must begin with http:// or https://");
    // Left to QUrl, one stray % would have every other escape near it encoded a second time.
    static const QRegularExpression strayPercent("%(?![[:xdigit:]]{2})");
    QUrl url(QString::fromUtf8(text.data(), std::ssize(text)).replace(strayPercent, "%25"));
    if (!url.isValid())
        throw InputError("is malformed: " + url.errorString().section(';', 0, 0).toStdString());
    if (url.host().isEmpty())
        throw InputError("has no host");
    if (url.port() == 0)
        throw InputError("has port 0");
    return url;
}

quint16 portOf(const QUrl& url)
{
    return static_cast<quint16>(url.port(url.scheme() == "https" ? 443 : 80));
}

std::string originOf(const QUrl& url)
{
    return QString("%1://%2:%3")
        .arg(url.scheme(), url.host(QUrl::FullyEncoded), QString::number(portOf(url)))
        .toStdString();
}

bool isLoopback(const QUrl& url)
{
    return url.host() == "localhost" || QHostAddress(url.host()).isLoopback();
}

} // namespace ratescope
