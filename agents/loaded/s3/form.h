#pragma once

#include "agents/loaded/s3/request.h"
#include "agents/loaded/s3/signature.h"

namespace fg {

/// Throws Error if something in it could not go into a request as it is.
void checkSite(const S3Site& site);

/// Not yet signed.
HttpForm formOf(const S3Site& site, const WebAddress& endpoint, const S3Request& request);
std::string urlOf(const WebAddress& endpoint, const HttpForm& form);

} // namespace fg
