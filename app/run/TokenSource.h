#pragma once

#include "app/net/Transport.h"

#include <QTimer>

namespace ratescope {

/// Keeps one OAuth 2 token fresh for all of a run's calls. Its requests are no part of the run.
class TokenSource {
public:
    /// `onChange` is called when a token has come, or when none can be had.
    TokenSource(WireRequest request, std::unique_ptr<Transport> transport,
                std::function<void()> onChange);

    bool isValid() const { return Stopwatch::Machine::now() < expiry_; }
    const std::string& token() const { return token_; }
    /// Empty while there is hope. It may quote the server, so redact it.
    const std::string& failure() const { return failure_; }

private:
    void fetch();
    void handleResult(const WireResult& result);

    WireRequest request_;
    std::unique_ptr<Transport> transport_;
    std::function<void()> onChange_;
    QTimer renewal_;
    std::string token_;
    Stopwatch::Machine::time_point expiry_;
    int failuresInARow_ = 0;
    std::string failure_;
};

} // namespace ratescope
