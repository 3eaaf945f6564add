#include "agents/loaded/s3/curl_api.h"

#include "agents/loaded/library.h"
#include "core/measure/error.h"

namespace fg::curl {
namespace {

Functions load()
{
    const SharedLibrary library("libcurl", {"libcurl.so.4", "libcurl-gnutls.so.4"},
                                "Buckets need it: install the package libcurl4 or libcurl.");
    Functions functions{};
    library.bind(functions.globalInit, "curl_global_init");
    library.bind(functions.version, "curl_version");
    library.bind(functions.getDate, "curl_getdate");
    library.bind(functions.easyInit, "curl_easy_init");
    library.bind(functions.easySetOption, "curl_easy_setopt");
    library.bind(functions.easyGetInfo, "curl_easy_getinfo");
    library.bind(functions.easyError, "curl_easy_strerror");
    library.bind(functions.easyCleanup, "curl_easy_cleanup");
    library.bind(functions.multiInit, "curl_multi_init");
    library.bind(functions.multiSetOption, "curl_multi_setopt");
    library.bind(functions.multiAdd, "curl_multi_add_handle");
    library.bind(functions.multiRemove, "curl_multi_remove_handle");
    library.bind(functions.multiSocketAction, "curl_multi_socket_action");
    library.bind(functions.multiInfoRead, "curl_multi_info_read");
    library.bind(functions.multiCleanup, "curl_multi_cleanup");
    if (const int code = functions.globalInit(globalDefault); code != 0) {
        throw Error("cannot start " + library.file() + ": " + functions.easyError(code) +
                    ". See whether the program curl works on this node.");
    }
    return functions;
}

} // namespace

const Functions& api()
{
    static const Functions functions = load();
    return functions;
}

} // namespace fg::curl
