#include "core/ingest/project/find_code.h"

#include "core/base/paths.h"
#include "core/base/strings.h"
#include "core/ingest/project/origins.h"
#include "core/ingest/project/pins.h"
#include "core/ingest/project/repository.h"
#include "core/ingest/project/scripts_nearby.h"
#include "core/ingest/project/source_files.h"
#include "core/platform/file_systems.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace runsleuth {

namespace {

using Scope = PythonFile::Scope;

/// Kept on either side of a frame's line at the least, and of its function at the most.
constexpr int linesAround = 8;
constexpr int mostLinesAround = 80;
constexpr std::size_t longestLine = 600;
/// Different frames that are looked for. The latest tracebacks come first, since the verdict is on those.
constexpr std::size_t mostFrames = 100;

Excerpt excerptOf(const SourceFile& file, const Scope& function, int first, int last) {
    Excerpt excerpt{.file = file.path,
                    .onDisk = file.onDisk,
                    .firstLine = std::max(first, 1),
                    .function = function.name,
                    .functionStart = function.firstLine,
                    .functionEnd = function.lastLine};
    for (int line = excerpt.firstLine; line <= last && line <= std::ssize(file.python.lines); ++line)
        excerpt.lines.push_back(shorten(file.python.lines[line - 1], longestLine));
    return excerpt;
}

Excerpt excerptAround(const Frame& frame, int line, const SourceFile& file, const PythonFile::Statement& statement) {
    const Scope& function = file.python.scopes[statement.scope];
    Excerpt excerpt =
        excerptOf(file, function, std::clamp(function.firstLine, line - mostLinesAround, line - linesAround),
                  std::clamp(function.lastLine, line + linesAround, line + mostLinesAround));
    excerpt.frameFile = frame.file;
    excerpt.frameLine = line;
    excerpt.logLine = frame.logLine;
    return excerpt;
}

/// Null unless the file has the printed line at that number, in a function of that name.
const PythonFile::Statement* statementOf(const Frame& frame, const PythonFile& file) {
    const int line = frame.line.value_or(0);
    const PythonFile::Statement* statement = file.statementAt(line);
    if (statement == nullptr || !isPrintedAs(file.lines.at(line - 1), frame))
        return nullptr;
    const std::string_view function = afterLast(file.scopes[statement->scope].name, '.');
    const std::string_view printed = afterLast(frame.function, '.');
    const bool isUnnamed = printed.empty() || (printed.starts_with('<') && (printed != "<module>" || function.empty()));
    return isUnnamed || printed == function ? statement : nullptr;
}

class Finder {
public:
    Finder(const CodeSearch& search, const Code& known)
        : m_search(search), m_places(placesAround(search.run, search.given)), m_files(search, m_places),
          m_code{.excerpts = known.excerpts} {}

    Code find(const Code& known) && {
        bool hasTraceback = false;
        for (const FileFacts* file : m_search.files) {
            for (const Traceback& traceback : std::views::reverse(file->tracebacks)) {
                hasTraceback = true;
                for (const Exception& exception : traceback.exceptions)
                    addExcerpts(exception);
            }
        }
        for (const CodePlace& place :
             m_places | std::views::filter([&](const CodePlace& each) { return holdsTheCode(each); })) {
            if (m_code.pins.empty() && hasTraceback)
                m_code.pins = pinsIn(place);
            if (m_code.date == unknown)
                addCommit(Repository(checkoutAround(place.root)));
        }
        m_code.commands = commandsNearby(m_search, m_places);
        // What the script and the checkout were at an earlier launch says nothing about this one.
        m_code.absorb(m_search.wasRelaunched ? Code{.pins = known.pins, .date = known.date} : known);
        if (!known.commit.empty() && !m_search.wasRelaunched)
            m_code.commit = known.commit;
        return std::move(m_code);
    }

private:
    void addExcerpts(const Exception& exception) {
        std::vector<CodePoint> stack;
        for (const Frame& frame : exception.frames) {
            if (frame.native || !frame.line || (!frame.own && &frame != exception.raisingFrame()))
                continue;
            const auto key = std::tuple(frame.file, *frame.line, frame.source);
            if (m_sought.size() == mostFrames && !m_sought.contains(key))
                continue;
            m_sought.insert(key);
            m_hasOwnFrames = m_hasOwnFrames || frame.own;
            for (const SourceFile& file : m_files.called(frame.file)) {
                if (frame.own && !file.isCopy)
                    m_placesWithCode.insert(file.place);
                if (const PythonFile::Statement* statement = statementOf(frame, file.python)) {
                    stack.push_back({.file = &file.python, .path = file.path, .statement = statement});
                    if (m_code.excerptOf(frame) == nullptr)
                        keep(excerptAround(frame, *frame.line, file, *statement), stack);
                    break;
                }
            }
        }
    }

    void keep(Excerpt excerpt, const std::vector<CodePoint>& stack) {
        const auto content = [](const Excerpt& each) { return std::tie(each.frameFile, each.frameLine, each.lines); };
        if (const auto same = std::ranges::find(m_code.excerpts, content(excerpt), content);
            same != m_code.excerpts.end()) {
            same->logLine = excerpt.logLine;
            return;
        }
        excerpt.origins = originsAt(stack);
        m_code.excerpts.push_back(std::move(excerpt));
    }

    /// A log can be saved into any project, and `--source` is given for all the runs that are opened.
    [[nodiscard]] bool holdsTheCode(const CodePlace& place) const {
        const auto isWithin = [&](const CodePlace* other) {
            return other->root == place.root ||
                   (place.kind == CodePlace::Kind::Project && other->kind != CodePlace::Kind::Given);
        };
        const auto isCopied = [](const Excerpt& excerpt) { return !excerpt.onDisk.empty(); };
        if (std::ranges::any_of(m_placesWithCode, isWithin))
            return true;
        const bool isMeant = place.kind == CodePlace::Kind::Given || place.kind == CodePlace::Kind::Project;
        return isMeant &&
               (!m_hasOwnFrames || (m_placesWithCode.empty() && std::ranges::any_of(m_code.excerpts, isCopied)));
    }

    void addCommit(const Repository& repository) {
        const std::string first = repository.commitAt(m_search.began);
        if (!m_search.wasRelaunched || first == repository.commitAt(m_search.lastWrote))
            m_code.commit = first;
        std::string recorded;
        for (const FileFacts* file : m_search.files)
            recorded = file->environment.contains("commit") ? file->environment.at("commit") : recorded;
        for (const std::string& commit : {recorded, m_code.commit, repository.head()})
            if (const std::int64_t date = repository.dateOf(commit);
                m_code.date == unknown && (m_search.lastWrote == unknown || date <= m_search.lastWrote))
                m_code.date = date;
    }

    const CodeSearch& m_search;
    std::vector<CodePlace> m_places;
    SourceFiles m_files;
    Code m_code;
    std::set<std::tuple<std::string, int, std::string>> m_sought;
    std::set<const CodePlace*> m_placesWithCode; ///< They have a file of an own frame's name, whatever is in it now.
    bool m_hasOwnFrames = false;
};

std::optional<Excerpt> functionIn(const SourceFile& file, const Excerpt& theirs) {
    const Scope* function = file.python.scopeNamed(theirs.function);
    return function == nullptr ? std::nullopt
                               : std::optional(excerptOf(file, *function, function->firstLine, function->lastLine));
}

} // namespace

Code findCode(const CodeSearch& search, const Code& known) {
    return search.run.empty() && search.given.empty() ? known : Finder(search, known).find(known);
}

std::optional<Excerpt> findCounterpart(const CodeSearch& search, const Excerpt& theirs, const std::string& commit,
                                       bool isOwnFolder) {
    const std::vector<CodePlace> places = placesAround(search.run, search.given);
    SourceFiles files(search, places);
    const std::int64_t began = search.wasRelaunched ? search.lastWrote : search.began;
    for (const SourceFile& file : files.called(theirs.frameFile)) {
        const bool isInTheRun = file.place == nullptr || file.isCopy || file.place->root == search.run;
        const bool isUnchanged = !file.onDisk.empty() && statusOf(file.onDisk).value_or(FileStatus()).modified <= began;
        if (isUnchanged || (isInTheRun && isOwnFolder && file.onDisk != theirs.onDisk))
            if (std::optional<Excerpt> function = functionIn(file, theirs))
                return function;
    }
    for (const SourceFile& file : files.called(theirs.frameFile)) {
        const std::filesystem::path top = file.isCopy ? "" : checkoutAround(file.place->root);
        const std::string path = std::filesystem::path(file.onDisk).lexically_relative(top);
        const std::optional<std::string> text = Repository(top).fileAt(commit, path);
        if (std::optional<Excerpt> function =
                text ? functionIn({.path = file.path, .python = PythonFile(*text)}, theirs) : std::nullopt) {
            function->commit = commit;
            return function;
        }
    }
    return std::nullopt;
}

} // namespace runsleuth
