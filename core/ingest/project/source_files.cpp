#include "core/ingest/project/source_files.h"

#include "core/base/errors.h"
#include "core/base/limits.h"
#include "core/base/paths.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/io/archive.h"
#include "core/io/credential_files.h"
#include "core/platform/files.h"

#include <algorithm>
#include <ranges>

namespace runsleuth {

namespace {

/// A project has many an `__init__.py` and `utils.py`, of which those with the nearest paths are tried.
constexpr std::size_t mostCopies = 4;
constexpr std::size_t mostUnpacked = 64 * limits::mebibyte;

/// `b/c.py` and `c.py` for `../a/../b/c.py`, the longest first.
std::vector<std::string> tailsOf(const std::string& path) {
    constexpr std::size_t deepest = 24;
    std::vector<std::string> tails;
    const std::vector<std::string_view> names = split(path, '/');
    for (const std::string_view name : std::views::reverse(names)) {
        if (name == ".." || tails.size() == deepest)
            break;
        if (!name.empty() && name != ".")
            tails.insert(tails.begin(), std::string(name) + (tails.empty() ? "" : "/" + tails.front()));
    }
    return tails;
}

std::ptrdiff_t sharedEnd(std::string_view a, std::string_view b) {
    return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

} // namespace

const std::vector<SourceFile>& SourceFiles::called(const std::string& printedPath) {
    const auto [found, isNew] = m_found.try_emplace(printedPath);
    std::vector<SourceFile>& files = found->second;
    const std::string path = replaceAll(printedPath, "\\", "/");
    if (!isNew || !path.ends_with(".py"))
        return files;
    // A copy was made as the run began, while the project has moved on since.
    addCopies(path, files);
    const std::vector<std::string> tails = tailsOf(path);
    for (const CodePlace& place : m_places) {
        for (const std::string& tail : tails) {
            std::optional<TextFile> file = place.read(tail);
            if (file && std::ranges::count(files, file->onDisk, &SourceFile::onDisk) == 0)
                files.push_back(
                    {.path = file->path, .onDisk = file->onDisk, .place = &place, .python = PythonFile(file->text)});
        }
    }
    return files;
}

void SourceFiles::addCopies(const std::string& path, std::vector<SourceFile>& files) {
    const auto own =
        std::ranges::find_if(m_places, [](const CodePlace& each) { return each.kind != CodePlace::Kind::Given; });
    std::vector<std::string> copies;
    // Of a tracker's dated folders, the last is the latest launch's.
    for (const FileFacts* file : std::views::reverse(m_search.files))
        if (baseName(file->path) == baseName(path) && !("/" + path).ends_with("/" + file->path))
            copies.push_back(file->path);
    std::ranges::stable_sort(copies, std::greater<>(), [&](const std::string& copy) { return sharedEnd(copy, path); });
    for (const std::string& copy : copies | std::views::take(mostCopies)) {
        if (const std::optional<TextFile> file = own == m_places.end() ? std::nullopt : own->read(copy)) {
            files.push_back({.path = copy,
                             .onDisk = file->onDisk,
                             .place = &*own,
                             .isCopy = true,
                             .python = PythonFile(file->text)});
        } else if (unpackArchives(); m_unpacked && m_unpacked->contains(copy)) {
            files.push_back({.path = copy, .isCopy = true, .python = PythonFile(m_unpacked->at(copy))});
        }
    }
}

void SourceFiles::unpackArchives() {
    if (m_unpacked)
        return;
    std::map<std::string, std::string>& texts = m_unpacked.emplace();
    std::size_t total = 0;
    for (const auto& archive : m_search.archives) {
        try {
            FileStream stream(archive.second);
            forEachMember(stream, [&](const std::string& member, ByteStream& content) {
                if (!member.ends_with(".py") || isNamedLikeCredentials(member) || total > mostUnpacked)
                    return;
                std::string bytes;
                for (auto piece = content.next(); !piece.empty() && bytes.size() <= largestTextFile;
                     piece = content.next())
                    bytes += piece;
                total += bytes.size();
                if (std::optional<std::string> text = readableText(bytes))
                    texts[archive.first + "/" + member] = std::move(*text);
            });
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): it was reported when the run was read.
        }
    }
}

} // namespace runsleuth
