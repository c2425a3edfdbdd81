#pragma once

#include <QProcess>
#include <QTemporaryDir>

namespace ratescope::test {

/// A port on loopback that nothing listens on.
quint16 freePort();

/// A certificate for 127.0.0.1, named after the file. Writes `stem`.pem, `stem`-key.pem and
/// `stem`-both.pem, and returns the last.
QString makeCertificate(const QString& stem);

/// A server program on a loopback port of its own, stopped with this object.
class RealServer {
public:
    ~RealServer();

    quint16 port() const { return port_; }
    QString url(const QString& path = "/", const QString& scheme = "http") const;
    QString filePath(const QString& name) const { return folder_.filePath(name); }

protected:
    /// Writes `text` to a file, with the port in place of PORT, and returns its path.
    QString configure(const QString& name, QString text) const;
    /// Returns once the port is open.
    void start(const QString& program, const QStringList& arguments);

private:
    quint16 port_ = freePort();
    QTemporaryDir folder_;
    QProcess process_;
};

class Nginx : public RealServer {
public:
    /// `server` and `http` go inside those blocks; `listen` follows the address.
    explicit Nginx(const QString& server, const QString& http = {}, const QString& listen = {});

    /// A token bucket that refuses with 429. Its capacity is `burst` + 1.
    static Nginx limitedTo(int perSecond, int burst, int status = 429);

    /// "STATUS METHOD URI PROTOCOL" for each request, once at least `expected` are logged.
    QStringList log(qsizetype expected = 0) const;
};

class HaProxy : public RealServer {
public:
    /// `frontend` goes inside the frontend section; `bind` follows the address.
    explicit HaProxy(const QString& frontend, const QString& bind = {});
};

} // namespace ratescope::test
