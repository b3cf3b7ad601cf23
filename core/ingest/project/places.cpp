#include "core/ingest/project/places.h"

#include "core/base/errors.h"
#include "core/base/limits.h"
#include "core/base/search.h"
#include "core/ingest/project/remembered.h"
#include "core/io/credential_files.h"
#include "core/io/encoding.h"
#include "core/platform/confinement.h"
#include "core/platform/files.h"
#include "core/platform/folders.h"

#include <algorithm>

namespace runsleuth {

namespace {

namespace fs = std::filesystem;

/// A folder of more is a data set.
constexpr std::size_t mostNames = 20'000;

bool holdsAny(const fs::path& folder, Words names) {
    std::error_code absent;
    return std::ranges::any_of(names, [&](std::string_view name) { return fs::exists(folder / name, absent); });
}

/// Someone's home, what holds one, and folders such as `/tmp` in which everyone keeps things. Also all that
/// is above the roots of a confined process.
bool isTooWide(const fs::path& folder) {
    std::error_code failure;
    const fs::path home = fs::canonical(environmentVariable("HOME"), failure);
    const bool isShared = (fs::status(folder, failure).permissions() & fs::perms::sticky_bit) != fs::perms::none;
    return !folder.has_relative_path() || !isWithinConfinement(folder) || isWithin(home, folder) || isShared ||
           folder == "/root" || folder == "/home" || folder.parent_path() == "/home";
}

bool isTopOfProject(const fs::path& folder) {
    return holdsAny(folder, {".git", "pyproject.toml", "setup.py"});
}

bool listsRequirements(const fs::path& folder) {
    return holdsAny(folder, {"requirements.txt", "environment.yml", "environment.yaml"});
}

} // namespace

std::optional<std::string> readableText(std::string_view bytes) {
    if (bytes.size() > largestTextFile)
        return std::nullopt;
    std::string text(TextDecoder(bytes).decode(bytes));
    return holdsCredentials(std::string_view(text).substr(0, limits::head)) ? std::nullopt
                                                                            : std::optional(std::move(text));
}

std::optional<fs::path> CodePlace::locate(const std::string& relative) const {
    std::error_code failure;
    if (relative.starts_with('/') || contains("/" + relative, "/../") || contains(relative, {"\0", 1}) ||
        isNamedLikeCredentials(relative) || !fs::is_regular_file(root / relative, failure))
        return std::nullopt;
    const fs::path real = fs::canonical(root / relative, failure);
    const bool isInside = !failure && (kind == Kind::BesideLog ? real.parent_path() == root : isWithin(real, root));
    // A link called `train.py` may lead to a file of any kind.
    return isInside && real.extension() == fs::path(relative).extension() &&
                   !isNamedLikeCredentials(real.lexically_relative(root).string())
               ? std::optional(real)
               : std::nullopt;
}

std::optional<TextFile> CodePlace::read(const std::string& relative) const {
    const std::optional<fs::path> real = locate(relative);
    if (!real)
        return std::nullopt;
    try {
        const auto size = static_cast<std::size_t>(statusOf(*real).value_or(FileStatus()).size);
        std::optional<std::string> text =
            readableText(FileStream(*real).readAt(0, std::min(size, largestTextFile + 1)));
        if (text)
            return TextFile{.path = toUtf8(relative), .onDisk = real->string(), .text = std::move(*text)};
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the run is diagnosed without it.
    }
    return std::nullopt;
}

std::vector<std::string> CodePlace::namesIn(const std::string& folder) const {
    static Remembered<std::vector<std::string>> listings;
    std::error_code failure;
    const fs::path real = fs::canonical(root / folder, failure);
    if (failure || (kind == Kind::BesideLog ? real != root : !isWithin(real, root)))
        return {};
    return listings.of(real, {}, [&] {
        std::vector<std::string> names;
        for (fs::directory_iterator entry(real, failure);
             !failure && entry != fs::directory_iterator() && names.size() < mostNames; entry.increment(failure))
            names.push_back(entry->path().filename());
        std::ranges::sort(names);
        return names;
    });
}

std::vector<CodePlace> placesAround(const fs::path& run, const std::vector<fs::path>& given) {
    std::vector<CodePlace> places;
    std::error_code failure;
    for (const fs::path& folder : given)
        if (const fs::path real = fs::canonical(folder, failure); !failure)
            places.push_back({.kind = CodePlace::Kind::Given, .root = real});
    const fs::path real = fs::canonical(run, failure);
    const bool isFolder = !failure && fs::is_directory(real, failure);
    const fs::path own = isFolder ? real : real.parent_path();
    if (failure || isTooWide(own))
        return places;
    if (isTopOfProject(own)) {
        places.push_back({.kind = CodePlace::Kind::Project, .root = own});
        return places;
    }
    const bool isDeep = isFolder || listsRequirements(own) || holdsAny(own, {"train.py", "main.py"});
    places.push_back({.kind = isDeep ? CodePlace::Kind::RunFolder : CodePlace::Kind::BesideLog, .root = own});
    // A checkout may hold several projects, each with its own requirements.
    bool hasProject = false;
    for (fs::path folder = own.parent_path(); !isTooWide(folder); folder = folder.parent_path()) {
        const bool isTop = isTopOfProject(folder);
        if (isTop || (!hasProject && listsRequirements(folder))) {
            places.push_back({.kind = CodePlace::Kind::Project, .root = folder});
            hasProject = true;
        }
        if (isTop)
            break;
    }
    return places;
}

fs::path checkoutAround(const fs::path& folder) {
    for (fs::path top = folder; !isTooWide(top); top = top.parent_path())
        if (holdsAny(top, {".git"}))
            return top;
    return {};
}

} // namespace runsleuth
