#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>

/// What we use of libcurl 7.61 and later. A test holds all of it to curl's own headers.
namespace fg::curl {

struct HeaderList {
    char* data;
    HeaderList* next;
};

struct Message {
    int kind;
    void* easy;
    union {
        void* whatever;
        int result;
    } data;
};

inline constexpr long globalDefault = 3;
inline constexpr long http11 = 2;
inline constexpr int messageDone = 1;
inline constexpr int socketTimeout = -1;
inline constexpr std::size_t errorSize = 256;

inline constexpr int pollIn = 1;
inline constexpr int pollOut = 2;
inline constexpr int pollRemove = 4;
inline constexpr int selectIn = 1;
inline constexpr int selectOut = 2;
inline constexpr int selectError = 4;

inline constexpr int infoPrivate = 0x100015;

inline constexpr int multiMaxConnects = 6;
inline constexpr int multiSocketFunction = 20001;
inline constexpr int multiSocketData = 10002;
inline constexpr int multiTimerFunction = 20004;
inline constexpr int multiTimerData = 10005;

namespace option {
inline constexpr int noBody = 44;
inline constexpr int upload = 46;
inline constexpr int httpGet = 80;
inline constexpr int httpVersion = 84;
inline constexpr int dnsCacheTimeout = 92;
inline constexpr int bufferSize = 98;
inline constexpr int noSignal = 99;
inline constexpr int pathAsIs = 234;
/// From 7.62.
inline constexpr int uploadBufferSize = 280;
inline constexpr int writeData = 10001;
inline constexpr int url = 10002;
inline constexpr int proxy = 10004;
inline constexpr int readData = 10009;
inline constexpr int errorBuffer = 10010;
inline constexpr int httpHeader = 10023;
inline constexpr int headerData = 10029;
inline constexpr int customRequest = 10036;
inline constexpr int caInfo = 10065;
inline constexpr int caPath = 10097;
inline constexpr int privateData = 10103;
inline constexpr int seekData = 10168;
inline constexpr int writeFunction = 20011;
inline constexpr int readFunction = 20012;
inline constexpr int headerFunction = 20079;
inline constexpr int seekFunction = 20167;
inline constexpr int uploadSize = 30115;
/// These two from 7.80.
inline constexpr int prerequestData = 10313;
inline constexpr int prerequestFunction = 20312;
} // namespace option

namespace code {
inline constexpr int unsupportedProtocol = 1;
inline constexpr int malformedUrl = 3;
inline constexpr int unknownHost = 6;
inline constexpr int weirdReply = 8;
inline constexpr int timedOut = 28;
inline constexpr int handshakeFailed = 35;
/// Before 7.62, for a certificate of another host.
inline constexpr int wrongHost = 51;
inline constexpr int unverifiedPeer = 60;
inline constexpr int badCaFile = 77;
} // namespace code

using DataCallback = std::size_t (*)(char* data, std::size_t size, std::size_t count, void* self);
using SeekCallback = int (*)(void* self, std::int64_t offset, int origin);
using PrerequestCallback = int (*)(void* self, char* remote, char* local, int remotePort, int localPort);
using SocketCallback = int (*)(void* easy, int socket, int what, void* self, void* ofSocket);
using TimerCallback = int (*)(void* multi, long milliseconds, void* self);

struct Functions {
    int (*globalInit)(long flags);
    char* (*version)();
    std::time_t (*getDate)(const char* text, const std::time_t* unused);
    void* (*easyInit)();
    int (*easySetOption)(void* easy, int option, ...);
    int (*easyGetInfo)(void* easy, int info, ...);
    const char* (*easyError)(int code);
    void (*easyCleanup)(void* easy);
    void* (*multiInit)();
    int (*multiSetOption)(void* multi, int option, ...);
    int (*multiAdd)(void* multi, void* easy);
    int (*multiRemove)(void* multi, void* easy);
    int (*multiSocketAction)(void* multi, int socket, int events, int* running);
    Message* (*multiInfoRead)(void* multi, int* left);
    int (*multiCleanup)(void* multi);
};

/// Loads it on the first call. Throws Error if the node lacks it.
const Functions& api();

} // namespace fg::curl
