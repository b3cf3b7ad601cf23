#include "core/library/importer.h"

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/ingest/formats/formats.h"
#include "core/io/credential_files.h"
#include "core/io/encoding.h"
#include "core/io/stream.h"
#include "core/platform/file_systems.h"
#include "core/platform/files.h"

#include <fmt/core.h>

#include <utility>

namespace runsleuth {

namespace {

/// Each refresh leaves short blocks. Once they outnumber the full ones manyfold, reading anew is cheaper than keeping
/// them.
bool isFragmented(const StoredFile& file) {
    constexpr std::size_t piecesAlwaysAllowed = 500;
    constexpr std::int64_t bytesPerAllowedPiece = 20'000;
    std::size_t pieces = 0;
    for (const FileFacts& facts : file.facts) {
        pieces = std::max(pieces, facts.text.blocks.size());
        for (const Series& series : facts.series)
            pieces = std::max(pieces, series.chunks.size());
    }
    return pieces > piecesAlwaysAllowed + static_cast<std::size_t>(file.size / bytesPerAllowedPiece);
}

bool isUnreadable(const StoredFile& file) {
    return file.facts.front().skipped == "unreadable";
}

class StoredText final : public ByteStream {
public:
    StoredText(const BlobPages& pages, const TextIndex& text) : m_pages(pages), m_text(text) {}
    std::string_view next() override {
        m_block = m_next < m_text.blocks.size() ? m_pages.textOf(m_text.blocks[m_next++].blob) : "";
        return m_block;
    }

private:
    const BlobPages& m_pages;
    const TextIndex& m_text;
    std::size_t m_next = 0;
    std::string m_block;
};

/// Keeps the old facts where the new readers would not keep the text, since the library may have the only copy.
void reread(FileFacts& facts, const BlobPages& pages, const ReadJob& job) {
    StoredText text(pages, facts.text);
    std::vector<FileFacts> anew = readStream(text, facts.path, job);
    if (anew.size() != 1 ||
        (anew.front().text.lineCount() < facts.text.lineCount() && anew.front().skipped != skippedAsCredentials))
        return;
    anew.front().gone = facts.gone;
    // The old ones may be about the file that the text came in, such as a truncated archive.
    if (anew.front().problems.empty())
        anew.front().problems = std::move(facts.problems);
    facts = std::move(anew.front());
}

} // namespace

std::string versionOfReaders(const ConsoleStyles& styles) {
    return std::to_string(readersVersion) + "/" + styles.version;
}

std::string listingOf(const RunSource& source, const ConsoleStyles& styles) {
    std::string text = versionOfReaders(styles);
    for (const Listed& file : source.files)
        text += fmt::format("\n{} {} {} {}", file.size, file.modified, file.skipped, file.path);
    return hexHashOf(text);
}

StoredFiles readListedFiles(const RunSource& source, const StoredFiles& stored,
                            const std::function<std::string(const std::string&)>& checkpointOf, ReadJob job) {
    const std::string version = versionOfReaders(job.styles);
    std::map<std::string_view, const StoredFile*> usable;
    for (const StoredFile& file : stored)
        if (file.readersVersion == version && !file.facts.front().gone && !isUnreadable(file))
            usable[file.path] = &file;
    double total = 1;
    for (const Listed& listed : source.files)
        total += static_cast<double>(listed.size);
    double done = 0;
    std::string activity;
    job.subRun = source.trackedRun;
    job.onBytes = [&](std::size_t bytes) {
        done += static_cast<double>(bytes);
        job.task.report(activity, std::min(done / total, 1.0));
    };

    StoredFiles files;
    for (const Listed& listed : source.files) {
        const std::string path = toUtf8(listed.path);
        const auto found = usable.find(path);
        const StoredFile* before = found == usable.end() ? nullptr : found->second;
        if (before != nullptr && before->size == listed.size && before->modified == listed.modified) {
            files.push_back(*before);
            continue;
        }
        StoredFile& file = files.emplace_back(StoredFile{.path = path,
                                                         .size = listed.size,
                                                         .modified = listed.modified,
                                                         .readersVersion = version,
                                                         .changed = true});
        if (!listed.skipped.empty()) {
            file.facts = {{.path = path, .skipped = listed.skipped}};
            if (!listed.problem.empty())
                file.facts.front().addProblem({.message = listed.problem});
            continue;
        }
        // The member of an archive is where the archive is, and has no inode.
        file.onDisk = source.archive ? std::filesystem::path(source.key.path) : source.root / listed.path;
        file.inode = source.archive ? "" : statusOf(file.onDisk).value_or(FileStatus()).inode;
        activity = "Reading " + path;
        const bool resumable = before != nullptr && listed.size > before->size && !isFragmented(*before);
        ReadResult result = readFile(source.readable(listed, job.task), path, resumable ? checkpointOf(path) : "", job);
        file.facts = std::move(result.facts);
        file.checkpoint = std::move(result.checkpoint);
    }
    return files;
}

void rereadStoredLogs(StoredFiles& files, const BlobPages& pages, const ReadJob& job) {
    const std::string version = versionOfReaders(job.styles);
    const auto isLog = [](const FileFacts& facts) {
        return facts.format == consoleFormat.name && !facts.text.blocks.empty();
    };
    for (StoredFile& file : files) {
        if (file.readersVersion == version || std::ranges::none_of(file.facts, isLog))
            continue;
        for (FileFacts& facts : file.facts)
            if (isLog(facts))
                reread(facts, pages, job);
        // The other members of an archive are not stored whole, so it is still to be read from disk.
        if (file.facts.size() == 1)
            file.readersVersion = version;
        file.changed = true;
    }
}

void dropCredentials(StoredFiles& files) {
    for (StoredFile& file : files) {
        for (FileFacts& facts : file.facts) {
            if (!facts.format.empty() && isNamedLikeCredentials(facts.path)) {
                facts = {.path = facts.path, .skipped = std::string(skippedAsCredentials)};
                file.changed = true;
            }
        }
    }
}

bool hasUnreadable(const StoredFiles& files) {
    return std::ranges::any_of(files, isUnreadable);
}

void requireSomethingRead(const std::string& place, const StoredFiles& files) {
    constexpr std::size_t mostReasons = 4;
    if (files.empty())
        throw Error(place + ": the folder is empty");
    std::vector<std::string> reasons;
    for (const StoredFile& file : files) {
        for (const FileFacts& facts : file.facts) {
            const bool gaveSomething = facts.problems.empty() || !facts.series.empty() || !facts.settings.empty() ||
                                       !facts.text.blocks.empty();
            if (!facts.format.empty() && !isOneOf(facts.format, {"archive", scriptFormat.name}) && gaveSomething)
                return;
            if (facts.format == scriptFormat.name)
                reasons.push_back(facts.path + ": a launch script");
            else if (!facts.problems.empty() || !facts.skipped.empty())
                reasons.push_back(facts.path + ": " +
                                  (facts.problems.empty() ? facts.skipped : facts.problems.front().message));
        }
    }
    if (reasons.size() > mostReasons) {
        reasons.resize(mostReasons);
        reasons.emplace_back("and more");
    }
    throw Error(fmt::format("{}: holds no log, metrics or settings that can be read ({})", place, join(reasons, "; ")));
}

std::vector<FileFacts> readEnds(const RunSource& source, BulkSink& sink, const ConsoleStyles& styles,
                                const Task& task) {
    constexpr std::size_t small = 2 * limits::mebibyte;
    std::vector<FileFacts> facts;
    if (std::ranges::none_of(source.files, [](const Listed& file) {
            return std::cmp_greater(file.size, 32 * small) && looksLikeLog(file.path);
        }))
        return facts;
    std::int64_t budget = 16 * small;
    for (const Listed& listed : source.files) {
        if (!listed.skipped.empty() || budget < 0)
            continue;
        try {
            const FileStream file(source.root / listed.path);
            std::string bytes = file.readAt(0, small);
            if (std::cmp_greater(listed.size, 2 * small)) {
                const std::string end = file.readAt(listed.size - small, small);
                bytes = bytes.substr(0, bytes.rfind('\n', small / 8) + 1) + end.substr(end.find('\n') + 1);
            } else {
                bytes += file.readAt(small, small);
            }
            budget -= std::ssize(bytes);
            MemoryStream stream(bytes);
            std::ranges::move(readStream(stream, listed.path, {.sink = sink, .styles = styles, .task = task}),
                              std::back_inserter(facts));
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the import that follows reports it.
        }
    }
    return facts;
}

} // namespace runsleuth
