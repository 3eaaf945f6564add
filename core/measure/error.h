#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace fg {

/// Something failed while running. The message names the action, the object, the cause and the next step.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What the user gave us is wrong, so trying again unchanged cannot help.
class BadInput : public Error {
public:
    using Error::Error;
};

/// The user asked to stop.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "stopped"; }
};

/// The system's words for an errno value.
std::string systemMessage(int code);

} // namespace fg
