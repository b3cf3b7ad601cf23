#pragma once

#include "core/base/errors.h"
#include "core/store/queries.h"

#include <filesystem>
#include <functional>
#include <mutex>

namespace runsleuth {

enum class Access : std::uint8_t { ReadWrite, ReadOnly };

/// One connection to a library, used by one thread at a time. Its errors name the file.
class Connection {
public:
    /// An empty path gives a temporary library that leaves nothing behind.
    explicit Connection(const std::filesystem::path& path, Access access = Access::ReadWrite);

    template <typename Work>
    auto read(Work work) {
        const std::scoped_lock lock(m_mutex);
        try {
            return work(m_database);
        } catch (const SQLite::Exception& error) {
            fail(error);
        }
    }
    /// In one transaction, which holds the write lock from its start.
    void write(const std::function<void(Database&)>& work);

    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }
    /// Throws LibraryError: `PATH: the library STATE`.
    [[noreturn]] void fail(const std::string& state) const;

private:
    [[noreturn]] void fail(const SQLite::Exception& error) const;

    std::filesystem::path m_path;
    std::recursive_mutex m_mutex;
    Database m_database;
};

} // namespace runsleuth
