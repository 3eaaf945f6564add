#pragma once

#include "core/measure/error.h"

#include <functional>
#include <string>
#include <string_view>

namespace fg {

/// Never store, log or print `secretKey` or `sessionToken`. Without an `accessKey`, requests go unsigned.
struct AwsCredentials {
    std::string accessKey;
    std::string secretKey;
    std::string sessionToken;
    /// Where they were found, for messages: "the AWS variables", "the profile "lab" in /home/ada/.aws/credentials".
    std::string source;
};

/// Each is empty if nothing sets it.
struct AwsDefaults {
    std::string region;
    /// The path of a file of certificate authorities.
    std::string caBundle;
};

/// Nothing here gives any, as against something that gives them wrongly.
class NoAwsCredentials : public BadInput {
public:
    using BadInput::BadInput;
};

/// The value of a variable, which is empty if it is not set.
using VariableSource = std::function<std::string(const char* name)>;

std::string environmentVariable(const char* name);

// Both look where the AWS command line does, in its order: the variables, then the profile in the credentials file,
// then in the config file. `profile` is like its `--profile`: it wins over AWS_PROFILE and over the variables' keys.
// They throw BadInput with the cause and the next step, and never quote a file's line. They ask no service.

/// Throws NoAwsCredentials if there are none.
AwsCredentials findAwsCredentials(std::string_view profile = {}, const VariableSource& variable = environmentVariable);
AwsDefaults findAwsDefaults(std::string_view profile = {}, const VariableSource& variable = environmentVariable);

} // namespace fg
