#include "core/platform/confinement.h"

#include "core/base/errors.h"

#include <algorithm>
#include <mutex>

namespace runsleuth {

namespace {

namespace fs = std::filesystem;

struct Confinement {
    std::atomic<bool> holds = false;
    std::mutex mutex;
    std::vector<fs::path> folders;
};

Confinement& confinement() {
    static Confinement ofProcess;
    return ofProcess;
}

} // namespace

void confineReadingTo(const std::vector<fs::path>& folders) {
    const std::scoped_lock lock(confinement().mutex);
    confinement().folders = folders;
    confinement().holds = true;
}

void allowReadingOf(const fs::path& folder) {
    if (!confinement().holds)
        return;
    const std::scoped_lock lock(confinement().mutex);
    confinement().folders.push_back(fs::canonical(folder));
}

bool isWithinConfinement(const fs::path& path) {
    if (!confinement().holds)
        return true;
    std::error_code failure;
    const fs::path real = fs::canonical(path, failure);
    const std::scoped_lock lock(confinement().mutex);
    return !failure &&
           std::ranges::any_of(confinement().folders, [&](const fs::path& folder) { return isWithin(real, folder); });
}

void requireWithinConfinement(const fs::path& path) {
    if (!isWithinConfinement(path))
        throw Error("absent, or outside the folders that may be read");
}

bool isWithin(const fs::path& path, const fs::path& folder) {
    return (path / "").string().starts_with((folder / "").string());
}

} // namespace runsleuth
