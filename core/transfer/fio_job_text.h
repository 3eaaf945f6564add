#pragma once

#include "core/transfer/repeatable.h"

namespace fg {

/// Stands for the directory in a job that cannot name it.
inline constexpr std::string_view pathVariable = "FEEDGAUGE_PATH";

/// A job file, built workload by workload.
class FioJobText {
public:
    /// Its files lie in a folder that is named after `seed`.
    explicit FioJobText(std::string_view seed);

    struct Place {
        /// Empty for `pathVariable`. Otherwise `fitsJobFile`.
        std::string path;
        bool isDevice = false;
        /// The engine that the run took, if one is known.
        std::string engine;
    };

    /// Or else tells `omissions` why fio cannot do it.
    void add(const Repeatable& work, const Place& place, Omissions& omissions);

    [[nodiscard]] std::size_t workloads() const { return workloads_; }
    /// Of all the files that it makes.
    [[nodiscard]] Bytes space() const;
    /// `lead` is sentences for the top of the file, which is saved as `name`.
    [[nodiscard]] std::string text(std::span<const std::string> lead, std::string_view name) const;

private:
    std::string sectionFor(std::string_view name);

    std::string folder_;
    std::vector<std::string> lines_;
    std::vector<std::string> sections_;
    std::size_t workloads_ = 0;
    std::uint64_t processes_ = 0;
    /// By the names of their files.
    std::map<std::string, Bytes> datasets_;
};

/// Whether a job file can name this path. fio has no way to quote what starts a comment or a variable.
bool fitsJobFile(std::string_view path);

} // namespace fg
