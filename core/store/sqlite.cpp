#include "core/store/sqlite.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/store/allowance.h"
#include "core/store/writer_lock.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <thread>
#include <utility>

namespace fg {
namespace {

constexpr int busyLimitMilliseconds = 60'000;
/// Room for the largest file that an import keeps.
constexpr int largestValue = 65 * mib;
constexpr int stepsBetweenLooks = 1'000'000;
/// What a row takes beside its texts, once it is an entry of a list or a map.
constexpr std::size_t bytesOfARow = 200;

/// Of the statement that this thread is running.
thread_local std::int64_t stepsTaken = 0;

int hasTakenTooLong(void* connection)
{
    stepsTaken += stepsBetweenLooks;
    return stepsTaken > stepsAllowedIn(sqlite3_db_filename(static_cast<sqlite3*>(connection), "main")) ? 1 : 0;
}

[[noreturn]] void refuseType(const Database& database, sqlite3_stmt* statement, int column, std::string_view wanted)
{
    database.damaged(fmt::format("a value of {} is not {}", quote(sqlite3_column_name(statement, column)), wanted));
}

std::string uriOf(const std::filesystem::path& file, Database::Mode mode)
{
    const std::string path = std::filesystem::absolute(file).string();
    return "file://" + replaceAll(replaceAll(replaceAll(path, "%", "%25"), "?", "%3f"), "#", "%23") +
           (mode == Database::Mode::ReadUnchanging ? "?immutable=1" : "");
}

int flagsOf(Database::Mode mode)
{
    using enum Database::Mode;
    return SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | (mode == Write ? SQLITE_OPEN_CREATE : 0) |
           (mode == Write || mode == Amend ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY);
}

/// SQLite's own handler looks ten times a second, and can miss every gap between a busy writer's transactions.
int waitBriefly(void* /*unused*/, int attempts)
{
    std::this_thread::sleep_for(1ms);
    return attempts < busyLimitMilliseconds / 3 ? 1 : 0;
}

sqlite3_file& fileOf(sqlite3* connection)
{
    sqlite3_file* file = nullptr;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    return *file;
}

} // namespace

Query::Query(Query&& other) noexcept
    : database_(other.database_), statement_(std::exchange(other.statement_, nullptr)), bound_(other.bound_)
{
}

Query::~Query()
{
    if (statement_ != nullptr) {
        sqlite3_reset(statement_);
        sqlite3_clear_bindings(statement_);
        sqlite3_stmt_status(statement_, SQLITE_STMTSTATUS_VM_STEP, 1);
    }
}

void Query::bind(std::int64_t value)
{
    sqlite3_bind_int64(statement_, ++bound_, value);
}

void Query::bind(std::string_view value)
{
    const char* data = value.empty() ? "" : value.data();
    if (sqlite3_bind_text64(statement_, ++bound_, data, value.size(), SQLITE_TRANSIENT, SQLITE_UTF8) != SQLITE_OK) {
        database_.fail();
    }
}

void Query::bind(Blob value)
{
    if (sqlite3_bind_blob64(statement_, ++bound_, value.bytes.data(), value.bytes.size(), SQLITE_TRANSIENT) !=
        SQLITE_OK) {
        database_.fail();
    }
}

void Query::bind(const Query& row)
{
    for (int column = 0; column < sqlite3_column_count(row.statement_); ++column) {
        if (sqlite3_bind_value(statement_, ++bound_, sqlite3_column_value(row.statement_, column)) != SQLITE_OK) {
            database_.fail();
        }
    }
}

bool Query::next()
{
    stepsTaken = static_cast<std::uint32_t>(sqlite3_stmt_status(statement_, SQLITE_STMTSTATUS_VM_STEP, 0));
    const int status = sqlite3_step(statement_);
    if (status != SQLITE_ROW && status != SQLITE_DONE) {
        database_.fail();
    }
    if (status == SQLITE_ROW) {
        countUnpacked(database_.file(), bytesOfARow);
    }
    return status == SQLITE_ROW;
}

bool Query::isNull(int column) const
{
    return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Query::number(int column) const
{
    if (const int type = sqlite3_column_type(statement_, column); type != SQLITE_INTEGER && type != SQLITE_NULL) {
        refuseType(database_, statement_, column, "a whole number");
    }
    return sqlite3_column_int64(statement_, column);
}

std::string_view Query::bytes(int column) const
{
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    const auto size = static_cast<std::size_t>(sqlite3_column_bytes(statement_, column));
    countUnpacked(database_.file(), size);
    return {data, size};
}

std::string Query::text(int column) const
{
    // It would not be equal to itself as a key.
    if (sqlite3_column_type(statement_, column) == SQLITE_BLOB) {
        refuseType(database_, statement_, column, "text");
    }
    return printable(bytes(column), 16 * kib);
}

Database::Database(const std::filesystem::path& file, Mode mode, const std::filesystem::path& copy)
    : file_(file),
      writes_(mode == Mode::Amend || (mode == Mode::Write && copy.empty())),
      connection_(nullptr, sqlite3_close)
{
    sqlite3* connection = nullptr;
    const int status =
        sqlite3_open_v2(uriOf(copy.empty() ? file : copy, mode).c_str(), &connection, flagsOf(mode), nullptr);
    connection_.reset(connection);
    if (status != SQLITE_OK) {
        fail();
    }
    sqlite3_busy_timeout(connection, busyLimitMilliseconds);
    if (mode == Mode::Amend) {
        sqlite3_busy_handler(connection, waitBriefly, nullptr);
    }
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, largestValue);
    // An evaluation may come from a stranger, and must not be able to run anything.
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    for (const int feature :
         {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW}) {
        sqlite3_db_config(connection, feature, 0, nullptr);
    }
    sqlite3_progress_handler(connection, stepsBetweenLooks, hasTakenTooLong, connection);
    script("PRAGMA cell_size_check = ON");
}

sqlite3_stmt* Database::prepare(const char* sql)
{
    auto found = statements_.find(sql);
    if (found == statements_.end()) {
        sqlite3_stmt* statement = nullptr;
        if (sqlite3_prepare_v2(connection_.get(), sql, -1, &statement, nullptr) != SQLITE_OK) {
            fail();
        }
        found = statements_.try_emplace(sql, statement, sqlite3_finalize).first;
    }
    return found->second.get();
}

bool Database::tryScript(const std::string& sql)
{
    stepsTaken = 0;
    return sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK;
}

bool Database::tryCommit()
{
    sqlite3_busy_timeout(connection_.get(), 50);
    const bool done = tryScript("COMMIT");
    if (!done && sqlite3_errcode(connection_.get()) != SQLITE_BUSY) {
        fail();
    }
    sqlite3_busy_timeout(connection_.get(), busyLimitMilliseconds);
    return done;
}

bool Database::holdStill()
{
    // Through SQLite's own descriptor: closing one of ours would drop the locks of every connection in this process.
    sqlite3_file& file = fileOf(connection_.get());
    for (int attempts = 0; file.pMethods->xLock(&file, SQLITE_LOCK_SHARED) == SQLITE_BUSY; ++attempts) {
        if (waitBriefly(nullptr, attempts) == 0) {
            throw Error(
                fmt::format("cannot read {}: another program keeps it locked. Close that program, then try again.",
                            file_.string()));
        }
    }
    const auto hasJournal = [&] {
        std::error_code ignored;
        return std::filesystem::exists(sidecarOf(file_, "-journal"), ignored);
    };
    const auto hasLiveWriter = [&] {
        int reserved = 0;
        file.pMethods->xCheckReservedLock(&file, &reserved);
        return reserved != 0;
    };
    // Looking again rules out a writer that gave up in between.
    return !hasJournal() || hasLiveWriter() || !hasJournal();
}

void Database::script(const std::string& sql)
{
    if (!tryScript(sql)) {
        fail();
    }
}

void Database::damaged(std::string_view cause) const
{
    throw BadInput(fmt::format("cannot read {}: the evaluation is damaged ({}). Use an earlier copy of it.",
                               file_.string(), printable(cause, 200)));
}

void Database::fail() const
{
    const std::string_view cause = sqlite3_errmsg(connection_.get());
    const auto message = [&](std::string_view why, std::string_view nextStep) {
        return fmt::format("cannot {} {}: {}. {}", writes_ ? "write" : "read", file_.string(), why, nextStep);
    };
    switch (sqlite3_errcode(connection_.get())) {
    case SQLITE_NOTADB:
        throw BadInput(message("it is not a feedgauge evaluation", "Name a file that `feedgauge run` has written."));
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
    case SQLITE_TOOBIG:
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
        damaged(cause);
    case SQLITE_INTERRUPT:
        damaged("a table has more rows than a file of its size can hold");
    case SQLITE_FULL:
        throw Error(message("the disk is full", "Free some space, then try again. A plan will resume."));
    case SQLITE_BUSY:
        throw Error(message("another program keeps it locked", "Close that program, then try again."));
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
        throw BadInput(message(cause, "Check the permissions of the file and of its folder, or work on a copy."));
    default:
        throw Error(message(cause, "Check the disk that holds it, then try again."));
    }
}

} // namespace fg
