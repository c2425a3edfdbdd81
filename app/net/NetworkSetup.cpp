#include "app/net/NetworkSetup.h"

#include "app/net/Url.h"
#include "app/storage/Files.h"

#include <QDir>
#include <QSslKey>

namespace ratescope {
namespace {

QByteArray readPem(const std::string& path, const QDir& base)
{
    constexpr qint64 largestPem = 16 << 20;
    return readFile(base.filePath(QString::fromStdString(path)), largestPem);
}

QList<QSslCertificate> readCertificates(const std::string& path, const QDir& base)
{
    auto certificates = QSslCertificate::fromData(readPem(path, base));
    if (certificates.isEmpty())
        throw InputError(path, "holds no PEM certificate");
    return certificates;
}

QSslKey readKey(const std::string& path, const QSslCertificate& certificate, const QDir& base)
{
    QSslKey key(readPem(path, base), certificate.publicKey().algorithm());
    if (key.isNull())
        throw InputError(path, "holds no unencrypted PEM key of the certificate's kind");
    return key;
}

std::optional<QSslConfiguration> setUpTls(const Connection& connection, const QUrl& target,
                                          const QDir& base)
{
    const bool custom = !connection.verifyCertificate || !connection.caFile.empty() ||
                        !connection.clientCertificateFile.empty();
    if (!custom && target.scheme() != "https")
        return std::nullopt;
    auto tls = QSslConfiguration::defaultConfiguration();
    if (!connection.verifyCertificate)
        tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    if (!connection.caFile.empty()) {
        // Adding a certificate alone would switch the system's off.
        const auto extra =
            inField("connection.ca", [&] { return readCertificates(connection.caFile, base); });
        tls.setCaCertificates(QSslConfiguration::systemCaCertificates() + extra);
    }
    if (const auto& certificateFile = connection.clientCertificateFile; !certificateFile.empty()) {
        tls.setLocalCertificateChain(
            inField("connection.cert", [&] { return readCertificates(certificateFile, base); }));
        const auto& keyFile =
            connection.clientKeyFile.empty() ? certificateFile : connection.clientKeyFile;
        tls.setPrivateKey(inField("connection.key",
                                  [&] { return readKey(keyFile, tls.localCertificate(), base); }));
    }
    return tls;
}

QNetworkProxy chooseProxy(const std::string& setting, const QUrl& target)
{
    const auto word = keyword(setting);
    if (word == noProxy || word == "off")
        return QNetworkProxy::NoProxy;
    // Asked once here; left to itself, Qt asks the system on every request and blocks meanwhile.
    if (word == systemProxy || word.empty())
        return isLoopback(target)
                   ? QNetworkProxy::NoProxy
                   : QNetworkProxyFactory::systemProxyForQuery(QNetworkProxyQuery(target))
                         .value(0, QNetworkProxy::NoProxy);

    const QUrl url(QString::fromStdString(setting));
    const bool socks = url.scheme() == "socks5" || url.scheme() == "socks5h";
    if (!url.isValid() || url.host().isEmpty() || (!socks && url.scheme() != "http"))
        throw InputError("connection.proxy",
                         "must be system, none, http://host:port or socks5://host:port");
    return {socks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, url.host(),
            static_cast<quint16>(url.port(1080)), url.userName(), url.password()};
}

} // namespace

NetworkSetup setUpNetwork(const Connection& connection, const QUrl& target, const QDir& base)
{
    return {connection.protocol, connection.streams, setUpTls(connection, target, base),
            chooseProxy(connection.proxy, target)};
}

} // namespace ratescope
