#include "core/platform/tree.h"

#include "core/base/errors.h"
#include "core/platform/confinement.h"
#include "core/platform/files.h"

#include <dirent.h>
#include <sys/stat.h>

#include <cerrno>
#include <memory>

namespace runsleuth {

namespace {

using Kind = Tree::Entry::Kind;

Kind kindOf(const dirent& entry, const std::string& folder) {
    unsigned char type = entry.d_type;
    // Some network file systems do not say.
    if (struct stat status{};
        type == DT_UNKNOWN && ::lstat((folder + static_cast<const char*>(entry.d_name)).c_str(), &status) == 0)
        type = IFTODT(status.st_mode);
    if (type == DT_LNK)
        return Kind::Link;
    return type == DT_DIR ? Kind::Folder : Kind::File;
}

} // namespace

void LocalTree::list(const std::string& folder, const std::function<bool(Entry)>& visit) const {
    const std::string path = m_root + folder;
    requireWithinConfinement(path);
    const auto close = [](DIR* open) { ::closedir(open); };
    const std::unique_ptr<DIR, decltype(close)> directory(::opendir(path.c_str()), close);
    if (!directory)
        throw Error(systemMessage(errno));
    // NOLINTNEXTLINE(concurrency-mt-unsafe): it is safe for a stream that no other thread has.
    while (const dirent* entry = ::readdir(directory.get())) {
        const std::string_view name = static_cast<const char*>(entry->d_name);
        if (name != "." && name != ".." && !visit({.name = std::string(name), .kind = kindOf(*entry, path)}))
            return;
    }
}

Tree::Details LocalTree::details(const std::string& path) const {
    const std::string whole = m_root + path;
    requireWithinConfinement(whole);
    struct stat status{};
    const bool found = ::lstat(whole.c_str(), &status) == 0;
    const bool isLink = found && S_ISLNK(status.st_mode);
    if (!found || (isLink && ::stat(whole.c_str(), &status) != 0))
        throw Error(systemMessage(errno));
    Details details{.kind = S_ISREG(status.st_mode) ? Kind::File : Kind::Special,
                    .identity = std::to_string(status.st_dev) + ":" + std::to_string(status.st_ino),
                    .size = status.st_size,
                    .modified = (status.st_mtim.tv_sec * 1'000'000) + (status.st_mtim.tv_nsec / 1000)};
    if (S_ISDIR(status.st_mode)) {
        details.kind = isLink && holdsRoot(whole) ? Kind::Link : Kind::Folder;
    } else if (status.st_nlink > 1) {
        // Hard links are how backup tools store equal files of different runs.
        std::error_code ignored;
        details.identity += std::filesystem::weakly_canonical(whole, ignored).string();
    }
    return details;
}

bool LocalTree::holdsRoot(const std::string& link) const {
    std::error_code ignored;
    return m_root.starts_with((std::filesystem::canonical(link, ignored) / "").string());
}

std::string LocalTree::peek(const std::string& path, std::int64_t offset, std::size_t count) const {
    try {
        return FileStream(m_root + path).readAt(static_cast<std::uint64_t>(offset), count);
    } catch (const Error&) {
        return {}; // Reading it as a run's file reports the cause.
    }
}

} // namespace runsleuth
