#pragma once

#include "core/base/time.h"

#include <filesystem>
#include <memory>

struct git_repository;

namespace runsleuth {

/// A git checkout, read without git itself, which would run what the checkout's settings name.
class Repository {
public:
    /// One that cannot be opened knows nothing.
    explicit Repository(const std::filesystem::path& top);

    /// The commit that was checked out at that time, by the log of `HEAD`. Empty where that does not reach so far back.
    [[nodiscard]] std::string commitAt(std::int64_t time) const;
    [[nodiscard]] std::string head() const;
    /// `commit` is a hash, which may be shortened.
    [[nodiscard]] std::int64_t dateOf(const std::string& commit) const;
    [[nodiscard]] std::optional<std::string> fileAt(const std::string& commit, const std::string& path) const;

private:
    std::shared_ptr<git_repository> m_repository;
};

} // namespace runsleuth
