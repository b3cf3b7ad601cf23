#include "core/ingest/project/repository.h"

#include "core/platform/confinement.h"

#include "core/ingest/project/places.h"
#include "core/io/credential_files.h"

#include <git2.h>

namespace runsleuth {

namespace {

using Object = std::unique_ptr<git_object, decltype(&git_object_free)>;

std::int64_t timeOf(git_time_t seconds) {
    return timeFromNumber(static_cast<double>(seconds));
}

/// A run may name anything as its commit, and git gives much else a meaning.
bool isHash(const std::string& commit) {
    constexpr std::size_t shortest = 7;
    return commit.size() >= shortest && commit.find_first_not_of("0123456789abcdef") == std::string::npos;
}

/// Null where there is none of that type.
Object lookUp(git_repository* repository, const std::string& name, git_object_t type) {
    git_object* found = nullptr;
    if (repository != nullptr)
        git_revparse_single(&found, repository, name.c_str());
    Object object(found, git_object_free);
    if (object && git_object_type(found) != type)
        object.reset();
    return object;
}

} // namespace

Repository::Repository(const std::filesystem::path& top) {
    if (top.empty())
        return;
    static const bool isReady = git_libgit2_init() > 0;
    git_repository* opened = nullptr;
    if (isReady && git_repository_open_ext(&opened, top.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH, nullptr) == 0)
        m_repository.reset(opened, git_repository_free);
    // A worktree's `.git` only points to the repository.
    if (m_repository && !isWithinConfinement(git_repository_commondir(opened)))
        m_repository.reset();
}

std::string Repository::commitAt(std::int64_t time) const {
    git_reflog* opened = nullptr;
    // Reading a log that is missing would create it.
    std::error_code absent;
    if (!m_repository ||
        !std::filesystem::is_regular_file(git_repository_path(m_repository.get()) + std::string("logs/HEAD"), absent) ||
        git_reflog_read(&opened, m_repository.get(), "HEAD") != 0)
        return {};
    const std::unique_ptr<git_reflog, decltype(&git_reflog_free)> log(opened, git_reflog_free);
    for (std::size_t newest = 0; newest < git_reflog_entrycount(log.get()); ++newest) {
        const git_reflog_entry* entry = git_reflog_entry_byindex(log.get(), newest);
        if (timeOf(git_reflog_entry_committer(entry)->when.time) <= time)
            return git_oid_tostr_s(git_reflog_entry_id_new(entry));
    }
    return {};
}

std::string Repository::head() const {
    const Object commit = lookUp(m_repository.get(), "HEAD", GIT_OBJECT_COMMIT);
    return commit ? git_oid_tostr_s(git_object_id(commit.get())) : "";
}

std::int64_t Repository::dateOf(const std::string& commit) const {
    const Object found = lookUp(isHash(commit) ? m_repository.get() : nullptr, commit, GIT_OBJECT_COMMIT);
    // NOLINTNEXTLINE(*-reinterpret-cast): libgit2's way from an object to its type.
    return found ? timeOf(git_commit_time(reinterpret_cast<const git_commit*>(found.get()))) : unknown;
}

std::optional<std::string> Repository::fileAt(const std::string& commit, const std::string& path) const {
    const bool isAllowed = isHash(commit) && !isNamedLikeCredentials(path);
    const Object found = lookUp(isAllowed ? m_repository.get() : nullptr, commit + ":" + path, GIT_OBJECT_BLOB);
    if (!found)
        return std::nullopt;
    const auto* blob = reinterpret_cast<const git_blob*>(found.get()); // NOLINT(*-reinterpret-cast): as above.
    return readableText({static_cast<const char*>(git_blob_rawcontent(blob)), git_blob_rawsize(blob)});
}

} // namespace runsleuth
