#pragma once

#include "core/measure/quantity.h"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace fg {

struct Blob {
    std::string_view bytes;
};

class Database;

/// One use of a prepared statement. Values only ever reach SQL as bound parameters.
class Query {
public:
    Query(Database& database, sqlite3_stmt* statement) : database_(database), statement_(statement) {}
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    Query(Query&& other) noexcept;
    Query& operator=(Query&&) = delete;
    ~Query();

    void bind(std::int64_t value);
    void bind(Duration value) { bind(value.count()); }
    void bind(std::string_view value);
    void bind(Blob value);
    template <class Value>
    void bind(const std::optional<Value>& value)
    {
        if (value) {
            bind(*value);
        } else {
            ++bound_;
        }
    }

    /// Binds the columns of another query's row, as they are.
    void bind(const Query& row);

    /// Moves to the next row, if there is one.
    bool next();
    [[nodiscard]] bool isNull(int column) const;
    [[nodiscard]] std::int64_t number(int column) const;
    /// Valid until the next row.
    [[nodiscard]] std::string_view bytes(int column) const;
    /// Made printable, since the file may come from anyone.
    [[nodiscard]] std::string text(int column) const;

private:
    Database& database_;
    sqlite3_stmt* statement_;
    int bound_ = 0;
};

/// A connection. Failures throw Error, or BadInput where the file's content is at fault.
class Database {
public:
    /// Only Write creates the file.
    enum class Mode : std::uint8_t { Write, Amend, Read, ReadUnchanging };

    /// With `copy`, that is opened in place of `file`, which messages still name.
    Database(const std::filesystem::path& file, Mode mode, const std::filesystem::path& copy = {});

    /// `sql` must outlive the connection, as a literal does: statements are kept by its address.
    template <class... Values>
    Query query(const char* sql, const Values&... values)
    {
        Query query(*this, prepare(sql));
        (query.bind(values), ...);
        return query;
    }
    template <class... Values>
    void run(const char* sql, const Values&... values)
    {
        query(sql, values...).next();
    }
    /// The first column of the first row; 0 when there is none.
    template <class... Values>
    std::int64_t number(const char* sql, const Values&... values)
    {
        Query rows = query(sql, values...);
        return rows.next() ? rows.number(0) : 0;
    }
    void script(const std::string& sql);
    bool tryScript(const std::string& sql);
    /// False, at once, when a reader is in the way; the transaction then stays open.
    bool tryCommit();
    /// For a connection that otherwise takes no locks: nobody can change the file until it closes. False when the file
    /// holds half of a commit, whose writer died.
    bool holdStill();

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[noreturn]] void fail() const;
    [[noreturn]] void damaged(std::string_view cause) const;

private:
    sqlite3_stmt* prepare(const char* sql);

    std::filesystem::path file_;
    bool writes_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
    std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

} // namespace fg
