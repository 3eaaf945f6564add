#pragma once

// Compiling this is the check: it holds our declarations against curl's and OpenSSL's own headers.

#include "agents/loaded/s3/curl_api.h"
#include "agents/loaded/s3/signature.h"
#include "tests/stand_ins/header_checks/same_type.h"

#include <curl/curl.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

FG_SAME_STRUCT(fg::curl::HeaderList, curl_slist)
FG_SAME_FIELD(fg::curl::HeaderList, data, curl_slist, data)
static_assert(offsetof(fg::curl::HeaderList, next) == offsetof(curl_slist, next));
FG_SAME_STRUCT(fg::curl::Message, CURLMsg)
FG_SAME_FIELD(fg::curl::Message, kind, CURLMsg, msg)
FG_SAME_FIELD(fg::curl::Message, easy, CURLMsg, easy_handle)
FG_SAME_FIELD(fg::curl::Message, data.result, CURLMsg, data.result)
FG_SAME_HANDLE(void, EVP_MD)
FG_SAME_HANDLE(void, ENGINE)

// Their values all fit an int, which is passed as they are.
FG_SAME_HANDLE(int, CURLcode)
FG_SAME_HANDLE(int, CURLoption)
FG_SAME_HANDLE(int, CURLINFO)
FG_SAME_HANDLE(int, CURLMoption)
static_assert(sizeof(CURLcode) == sizeof(int) && sizeof(CURLoption) == sizeof(int) && sizeof(CURLINFO) == sizeof(int) &&
              sizeof(CURLMoption) == sizeof(int));

namespace fg::checks {

template <typename OurResult, typename... Ours, typename TheirResult, typename... Theirs>
inline constexpr bool same<OurResult(Ours..., ...), TheirResult(Theirs..., ...)> =
    same<OurResult(Ours...), TheirResult(Theirs...)>;

} // namespace fg::checks

namespace fg::curl {

using checks::same;

static_assert(same<decltype(Functions::globalInit), decltype(&curl_global_init)>);
static_assert(same<decltype(Functions::version), decltype(&curl_version)>);
static_assert(same<decltype(Functions::getDate), decltype(&curl_getdate)>);
static_assert(same<decltype(Functions::easyInit), decltype(&curl_easy_init)>);
static_assert(same<decltype(Functions::easySetOption), decltype(&curl_easy_setopt)>);
static_assert(same<decltype(Functions::easyGetInfo), decltype(&curl_easy_getinfo)>);
static_assert(same<decltype(Functions::easyError), decltype(&curl_easy_strerror)>);
static_assert(same<decltype(Functions::easyCleanup), decltype(&curl_easy_cleanup)>);
static_assert(same<decltype(Functions::multiInit), decltype(&curl_multi_init)>);
static_assert(same<decltype(Functions::multiSetOption), decltype(&curl_multi_setopt)>);
static_assert(same<decltype(Functions::multiAdd), decltype(&curl_multi_add_handle)>);
static_assert(same<decltype(Functions::multiRemove), decltype(&curl_multi_remove_handle)>);
static_assert(same<decltype(Functions::multiSocketAction), decltype(&curl_multi_socket_action)>);
static_assert(same<decltype(Functions::multiInfoRead), decltype(&curl_multi_info_read)>);
static_assert(same<decltype(Functions::multiCleanup), decltype(&curl_multi_cleanup)>);
static_assert(!same<decltype(Functions::multiAdd), decltype(&curl_multi_setopt)>, "the check can fail");

static_assert(same<DataCallback, curl_write_callback>);
static_assert(same<DataCallback, curl_read_callback>);
static_assert(same<SeekCallback, curl_seek_callback>);
static_assert(same<PrerequestCallback, curl_prereq_callback>);
static_assert(same<SocketCallback, curl_socket_callback>);
static_assert(same<TimerCallback, curl_multi_timer_callback>);

static_assert(same<decltype(CryptoFunctions::sha256), decltype(&EVP_sha256)>);
static_assert(same<decltype(CryptoFunctions::digest), decltype(&EVP_Digest)>);
static_assert(same<decltype(CryptoFunctions::hmac), decltype(&HMAC)>);

static_assert(globalDefault == CURL_GLOBAL_DEFAULT && http11 == CURL_HTTP_VERSION_1_1);
static_assert(messageDone == CURLMSG_DONE && socketTimeout == CURL_SOCKET_TIMEOUT);
static_assert(errorSize == CURL_ERROR_SIZE && pollIn == CURL_POLL_IN);
static_assert(pollOut == CURL_POLL_OUT && pollRemove == CURL_POLL_REMOVE);
static_assert(selectIn == CURL_CSELECT_IN && selectOut == CURL_CSELECT_OUT);
static_assert(selectError == CURL_CSELECT_ERR && infoPrivate == CURLINFO_PRIVATE);
static_assert(multiMaxConnects == CURLMOPT_MAXCONNECTS && multiSocketFunction == CURLMOPT_SOCKETFUNCTION);
static_assert(multiSocketData == CURLMOPT_SOCKETDATA && multiTimerFunction == CURLMOPT_TIMERFUNCTION);
static_assert(multiTimerData == CURLMOPT_TIMERDATA && option::noBody == CURLOPT_NOBODY);
static_assert(option::httpGet == CURLOPT_HTTPGET && option::upload == CURLOPT_UPLOAD);
static_assert(option::httpVersion == CURLOPT_HTTP_VERSION && option::bufferSize == CURLOPT_BUFFERSIZE);
static_assert(option::noSignal == CURLOPT_NOSIGNAL && option::pathAsIs == CURLOPT_PATH_AS_IS);
static_assert(option::uploadBufferSize == CURLOPT_UPLOAD_BUFFERSIZE && option::writeData == CURLOPT_WRITEDATA);
static_assert(option::url == CURLOPT_URL && option::proxy == CURLOPT_PROXY);
static_assert(option::readData == CURLOPT_READDATA && option::errorBuffer == CURLOPT_ERRORBUFFER);
static_assert(option::httpHeader == CURLOPT_HTTPHEADER && option::headerData == CURLOPT_HEADERDATA);
static_assert(option::customRequest == CURLOPT_CUSTOMREQUEST && option::caInfo == CURLOPT_CAINFO);
static_assert(option::caPath == CURLOPT_CAPATH && option::privateData == CURLOPT_PRIVATE);
static_assert(option::seekData == CURLOPT_SEEKDATA && option::writeFunction == CURLOPT_WRITEFUNCTION);
static_assert(option::readFunction == CURLOPT_READFUNCTION && option::headerFunction == CURLOPT_HEADERFUNCTION);
static_assert(option::seekFunction == CURLOPT_SEEKFUNCTION && option::uploadSize == CURLOPT_INFILESIZE_LARGE);
static_assert(option::prerequestData == CURLOPT_PREREQDATA && option::prerequestFunction == CURLOPT_PREREQFUNCTION);
static_assert(code::unsupportedProtocol == CURLE_UNSUPPORTED_PROTOCOL && code::malformedUrl == CURLE_URL_MALFORMAT);
static_assert(code::unknownHost == CURLE_COULDNT_RESOLVE_HOST && code::weirdReply == CURLE_WEIRD_SERVER_REPLY);
static_assert(code::timedOut == CURLE_OPERATION_TIMEDOUT && code::handshakeFailed == CURLE_SSL_CONNECT_ERROR);
static_assert(code::wrongHost == CURLE_OBSOLETE51 && code::unverifiedPeer == CURLE_PEER_FAILED_VERIFICATION);
static_assert(code::badCaFile == CURLE_SSL_CACERT_BADFILE && option::dnsCacheTimeout == CURLOPT_DNS_CACHE_TIMEOUT);

} // namespace fg::curl
