#pragma once

#include "core/platform/file_systems.h"

#include <functional>
#include <map>
#include <mutex>

namespace runsleuth {

/// What was made of files and folders, until they change. The thousands of runs of a project all ask about the same
/// few.
template <typename Result>
class Remembered {
public:
    Result of(const std::filesystem::path& path, const std::string& name, const std::function<Result()>& make) {
        const FileStatus status = statusOf(path).value_or(FileStatus());
        const Key key{path.string(), name, status.size, status.modified};
        const std::scoped_lock lock(m_mutex);
        if (const auto found = m_results.find(key); found != m_results.end())
            return found->second;
        if (m_results.size() >= most)
            m_results.clear();
        return m_results.emplace(key, make()).first->second;
    }

private:
    using Key = std::tuple<std::string, std::string, std::int64_t, std::int64_t>;
    static constexpr std::size_t most = 256;

    std::mutex m_mutex;
    std::map<Key, Result> m_results;
};

} // namespace runsleuth
