#pragma once

#include "core/profile/Requests.h"
#include "core/request/WireRequest.h"

#include <QUuid>

namespace ratescope {

/// Makes each call's request. Only a request with generated variables is built more than once.
class RequestFactory {
public:
    struct Parts {
        std::vector<Request> requests;
        Auth auth;
        /// For each request.
        std::vector<bool> carriesAuth;
        Variables values;
        FileContents files;
        /// Stands in for the target "demo".
        std::string demoUrl;
    };

    RequestFactory() = default;
    /// Throws an InputError if one of the job's requests cannot be built.
    explicit RequestFactory(Parts parts);

    /// Which of the requests the call makes.
    std::size_t indexFor(std::uint32_t call) const { return order_.requestOf(call); }
    std::shared_ptr<const WireRequest> requestFor(std::uint32_t call) const
    {
        return requestFor(call, indexFor(call));
    }
    std::shared_ptr<const WireRequest> requestFor(std::uint32_t call, std::size_t index) const;
    /// The values of `row` beat all others. Throws InputError.
    WireRequest build(std::size_t request, std::uint32_t call, const Variables& row = {}) const;
    /// Never the same in two runs, even with one seed: the server would take the second for a
    /// repeat.
    std::string idempotencyKeyFor(std::uint32_t call) const;
    std::string filled(std::string_view text, Syntax syntax = Syntax::Plain) const;

private:
    const Auth& authOf(std::size_t request) const;
    std::string valueOf(std::string_view name, std::uint32_t call) const;

    Parts parts_;
    RequestOrder order_;
    /// By request. Null for one that differs from call to call.
    std::vector<std::shared_ptr<const WireRequest>> constants_;
    QUuid runId_ = QUuid::createUuid();
};

} // namespace ratescope
