#include "core/knowledge/releases/release_index.h"

#include "core/base/errors.h"
#include "core/base/hash.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/base/version_ranges.h"
#include "core/io/resources.h"
#include "core/platform/files.h"

#include <fmt/core.h>
#include <isa-l/crc.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>
#include <tuple>

namespace runsleuth {

namespace {

/// The header lists the size of every block, so its first bytes differ between any two indexes.
constexpr std::size_t bytesFingerprinted = 4096;

/// Zero for a line that seldom shows in a traceback. packaging/release-index/outline.py does the same.
std::uint16_t lineHash(std::string_view line) {
    if (!(containsAny(line, {"(", "import "}) || line.starts_with("raise ")) ||
        startsWithAny(line, {"#", "def ", "class "}))
        return 0;
    const std::vector<unsigned char> bytes(line.begin(), line.end());
    return std::max<std::uint16_t>(static_cast<std::uint16_t>(crc32_gzip_refl(0, bytes.data(), bytes.size())), 1);
}

/// Names and versions go into commands, and an index may come from anyone.
bool isPackageName(std::string_view name) {
    return isLetter(charAt(name, 0)) && std::ranges::all_of(name, [](char c) { return isWordChar(c) || c == '-'; });
}

bool isPlainRange(std::string_view range) {
    return std::ranges::all_of(range, [](char c) { return isWordChar(c) || contains("<>=!~,.*+", {&c, 1}); });
}

std::vector<Release> releasesIn(std::string_view record) {
    std::vector<Release> releases;
    for (const nlohmann::json& each : nlohmann::json::parse(record)) {
        Release release{.version = each.at("version"),
                        .date = each.at("date"),
                        .followsDirectly = each.at("follows"),
                        .python = each.at("python"),
                        .requirements = each.at("requires")};
        if (publishedVersion(release.version) != release.version || release.version.empty())
            return {};
        std::erase_if(release.requirements,
                      [](const auto& needed) { return !isPackageName(needed.first) || !isPlainRange(needed.second); });
        releases.push_back(std::move(release));
    }
    return releases;
}

} // namespace

struct ReleaseIndex::Contents {
    RecordTable table;
    std::map<std::string, std::string> urls;                          ///< By package.
    std::map<std::string, std::string, std::less<>> packageOfModules; ///< By the top of what each installs.

    explicit Contents(const ReadAt& read) : table(read) {
        try {
            const nlohmann::json packages = nlohmann::json::parse(table.header());
            for (const auto& [name, package] : packages.items()) {
                if (!isPackageName(name))
                    throw Error("it names a package that cannot exist");
                urls[name] = package.at("url");
                for (const nlohmann::json& module : package.at("modules"))
                    packageOfModules[module.get<std::string>()] = name;
            }
        } catch (const nlohmann::json::exception&) {
            throw Error("its list of packages is damaged");
        }
    }
};

std::shared_ptr<const ReleaseIndex> ReleaseIndex::builtIn() {
    static const auto index = std::make_shared<const ReleaseIndex>(
        [bytes = resource("releases/releases.index")](std::uint64_t offset, std::size_t count) {
            return std::string(bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), count));
        },
        "built in");
    return index;
}

std::shared_ptr<const ReleaseIndex> ReleaseIndex::fromFile(const std::filesystem::path& path) {
    auto index = std::make_shared<const ReleaseIndex>(
        [file = std::make_shared<const FileStream>(path)](std::uint64_t offset, std::size_t count) {
            return file->readAt(offset, count);
        },
        path.string());
    std::ignore = index->contents();
    return index;
}

ReleaseIndex::ReleaseIndex(ReadAt read, std::string origin)
    : m_read(std::move(read)), m_origin(std::move(origin)), m_date(RecordTable::dateOf(m_read)) {}

const ReleaseIndex::Contents& ReleaseIndex::contents() const {
    const std::scoped_lock lock(m_mutex);
    if (!m_contents)
        m_contents = std::make_shared<const Contents>(m_read);
    return *m_contents;
}

std::string ReleaseIndex::fingerprint() const {
    return hexHashOf(m_read(0, bytesFingerprinted));
}

void ReleaseIndex::check() const {
    contents().table.check();
    for (const std::string& name : packageNames())
        if (package(name) == nullptr)
            throw Error("the releases of " + name + " are damaged");
}

std::vector<std::string> ReleaseIndex::packageNames() const {
    std::vector<std::string> names;
    for (const auto& [name, url] : contents().urls)
        names.push_back(name);
    return names;
}

const Package* ReleaseIndex::package(const std::string& name) const {
    const Contents& all = contents();
    if (!all.urls.contains(name))
        return nullptr;
    const std::scoped_lock lock(m_mutex);
    const auto [place, isNew] = m_packages.try_emplace(name);
    std::optional<Package>& package = place->second;
    try {
        if (isNew)
            package = {
                .name = name, .url = all.urls.at(name), .releases = releasesIn(all.table.record("releases/" + name))};
    } catch (const nlohmann::json::exception&) {
        return nullptr;
    }
    return package && !package->releases.empty() ? &*package : nullptr;
}

const Package* ReleaseIndex::packageOfModule(std::string_view module) const {
    const auto& packages = contents().packageOfModules;
    for (;; module = module.substr(0, module.rfind('.'))) {
        if (const auto found = packages.find(module); found != packages.end())
            return package(found->second);
        if (!contains(module, "."))
            return nullptr;
    }
}

std::vector<NameFact> ReleaseIndex::facts(std::string_view module, std::string_view name) const {
    const std::string_view rows = contents().table.record(fmt::format("module/{}", module));
    const std::string opening = fmt::format("\n{}\t", name);
    const std::string_view key = std::string_view(opening).substr(1);
    const std::size_t lineBreak = rows.starts_with(key) ? std::string_view::npos : rows.find(opening);
    std::vector<NameFact> facts;
    for (std::string_view rest = lineBreak == std::string_view::npos ? rows : rows.substr(lineBreak + 1);
         rest.starts_with(key);) {
        const std::vector<std::string_view> cells = split(takeLine(rest).substr(key.size()), '\t');
        if (cells.size() == 2 && !cells[0].empty())
            facts.push_back(
                {.kind = NameFact::Kind{cells[0].front()}, .detail = cells[0].substr(1), .releases = cells[1]});
    }
    return facts;
}

std::vector<std::string> ReleaseIndex::classesWith(std::string_view module, std::string_view member) const {
    const std::string ending = fmt::format(".{}", member);
    std::set<std::string> classes;
    for (std::string_view rows = contents().table.record(fmt::format("module/{}", module)); !rows.empty();) {
        const std::string_view row = takeLine(rows);
        if (const std::string_view name = row.substr(0, row.find('\t')); name.ends_with(ending))
            classes.emplace(name.substr(0, name.size() - ending.size()));
    }
    return {classes.begin(), classes.end()};
}

std::vector<Definition> ReleaseIndex::definitionsOf(std::string_view name) const {
    std::vector<Definition> definitions;
    for (const std::string_view place : split(contents().table.record(fmt::format("defined/{}", name)), ' ')) {
        const std::string_view module = place.substr(0, place.find(':'));
        const std::string owner = contains(place, ":") ? std::string(afterLast(place, ':')) + "." : "";
        if (const Package* package = packageOfModule(module))
            definitions.push_back(
                {.package = package, .module = std::string(module), .name = owner + std::string(name)});
    }
    return definitions;
}

std::vector<bool> ReleaseIndex::releasesWithLine(const Package& package, std::string_view path, int line,
                                                 std::string_view text) const {
    const std::uint16_t hash = lineHash(trim(text));
    std::string_view forms = hash == 0 || line < 1 ? "" : contents().table.record(fmt::format("lines/{}", path));
    if (forms.empty())
        return {};
    const std::string wanted{static_cast<char>(hash & 0xFFU), static_cast<char>(hash >> 8U)};
    const std::size_t offset = (static_cast<std::size_t>(line) - 1) * wanted.size();
    std::vector<bool> matches(package.releases.size());
    while (!forms.empty()) {
        const std::string_view releases = takeLine(forms);
        const std::string_view hashes = takeSized(forms);
        // There are none of a file that was patched or could not be parsed, so any line may be in it.
        if (!hashes.empty() && hashes.substr(std::min(offset, hashes.size()), wanted.size()) != wanted)
            continue;
        for (int place = 0; place < package.count(); ++place)
            if (holdsRelease(releases, place))
                matches[static_cast<std::size_t>(place)] = true;
    }
    return matches;
}

} // namespace runsleuth
