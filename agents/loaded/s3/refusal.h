#pragma once

#include "agents/loaded/s3/answer.h"
#include "agents/loaded/s3/xml.h"

namespace fg {

/// For an answer that says no. `error` is its body, or is empty.
S3Verdict judgeRefusal(const S3Site& site, const S3Answer& answer, const XmlElement& error);

/// A server's words, on one short and printable line. Servers do repeat the request, and with it the token.
std::string withoutSecrets(std::string_view text, const AwsCredentials& credentials);

} // namespace fg
