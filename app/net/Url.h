#pragma once

#include <QUrl>

#include <string>

namespace ratescope {

/// An http or https URL. Throws an InputError that does not quote it, since it may hold a key.
QUrl parseHttpUrl(std::string_view text);

/// The usual one of its scheme if it names none.
quint16 portOf(const QUrl& url);
/// "https://api.example.com:443"
std::string originOf(const QUrl& url);
bool isLoopback(const QUrl& url);

} // namespace ratescope
