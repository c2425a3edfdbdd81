#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace ratescope {

/// Something the user gave cannot be used. what() reads "field: problem".
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& problem) : runtime_error(problem), problem_(problem) {}
    InputError(std::string field, std::string problem)
        : runtime_error(field + ": " + problem), field_(std::move(field)),
          problem_(std::move(problem))
    {
    }

    const std::string& field() const { return field_; }
    const std::string& problem() const { return problem_; }

private:
    std::string field_;
    std::string problem_;
};

/// Runs `read`, blaming `field` for any InputError it throws.
template <class Read>
auto inField(const std::string& field, Read&& read)
{
    try {
        return std::forward<Read>(read)();
    } catch (const InputError& error) {
        throw InputError(field, error.what());
    }
}

} // namespace ratescope
