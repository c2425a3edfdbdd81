#pragma once

#include "core/request/Connection.h"

#include <QNetworkProxy>
#include <QSslConfiguration>

class QDir;

namespace ratescope {

/// A profile's connection settings with files read and the proxy chosen, once for a whole run.
struct NetworkSetup {
    Protocol protocol = Protocol::Http1;
    std::uint32_t streams = 1;
    /// Unset leaves Qt's defaults, which load the system's certificates only when needed.
    std::optional<QSslConfiguration> tls;
    QNetworkProxy proxy{QNetworkProxy::NoProxy};
    /// How much of each body is kept. The rest is read and counted.
    std::size_t bodyKept = std::size_t{64} * 1024;
};

/// `connection.proxy` must have its variables filled in. Throws InputError.
NetworkSetup setUpNetwork(const Connection& connection, const QUrl& target, const QDir& base);

} // namespace ratescope
