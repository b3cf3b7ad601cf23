#include "core/ingest/console/digest.h"

#include "core/base/characters.h"
#include "core/base/strings.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace runsleuth {

namespace {

using Worth = LineDigest::Worth;

/// All that a job says while it starts, with its settings and its model, has about this many kinds. Later plain
/// ones keep fewer lines.
constexpr std::size_t kindsOfAStart = 1'000;
/// With this many kinds the digest is crowded, and only errors keep their full number of lines.
constexpr std::size_t kindsOfACrowd = 5'000;
/// With this many, the middle of the log is forgotten.
constexpr std::size_t mostKinds = 12'000;
/// What is spared then: the kinds last seen at either end of the log, and the worthiest between.
constexpr std::size_t kindsSparedAtEachEnd = 3'000;
constexpr std::size_t kindsSparedBetween = 3'000;

/// Far more than any launcher prints after the line that says why a job ended.
constexpr std::size_t passingLines = 2'000;
constexpr std::int64_t linesOfAnEnding = 50;
/// A shape counts as seen before where it comes again within about this many new ones.
constexpr std::size_t rememberedShapes = std::size_t{1} << 14U;
/// Ten for each kind, so that a new shape seldom finds its bit set.
constexpr std::size_t keyBitCount = std::size_t{1} << 17U;

/// A message's point is at its start, or after a long dump at its end.
constexpr std::size_t keptOfLineStart = 3'000;
constexpr std::size_t keptOfLineEnd = 1'000;

struct Allowance {
    std::int64_t first;
    std::int64_t latest;
};
constexpr Allowance ofOneRank{.first = 3, .latest = 4};
/// Without a rank prefix, the lines of many ranks share one kind.
constexpr Allowance ofAllRanks{.first = 8, .latest = 24};
constexpr Allowance ofSparingKind{.first = 1, .latest = 3};

/// Stems of what is said when a job fails, stalls or ends. A test holds them to the rules' own samples.
// clang-format off
const Cue troubleCue({
    "error", "exception", "fail", "fatal", "warn", "assert", "invalid", "illegal", "corrupt", "usage:", "--help",
    "undefined", "unsupported", "not supported", "missing", "mismatch", "crash",
    "cannot", "can't", "could not", "unable", "denied", "refused", "no such", "not found", "no space", "not enough",
    "abort", "kill", "died", "signal", "received by", "hangup", "trace trap", "fault", "dumped", "^c", "disconnect",
    "exit", "terminat", "cancel", "preempt", "evict", "restart", "stopp", "finish", "complete",
    "timeout", "timed out", "waiting", "blocked", "retry", "limit", "exceed", "overflow", " nan", "=nan",
    "memory", "cuda", "nccl", "gpu", "slurm", "srun", "sbatch", "mpirun",
    "杀死", "转储", "未找到"}, LetterCase::Any);
// clang-format on

Worth worthOf(const LexedLine& line) {
    if (line.gravity != Severity::Plain)
        return line.gravity == Severity::Error ? Worth::Error : Worth::Warning;
    const bool notable = line.cues.has(troubleCue) || line.mayOpenTraceback || line.mark || line.fromKernel;
    return notable ? Worth::Notable : Worth::Plain;
}

std::uint64_t keyOf(std::uint64_t shape, std::optional<int> rank) {
    return shape + static_cast<std::uint64_t>(rank.value_or(-1));
}

/// The place in `lines` for the one that follows `seen` others.
NotedLine& nextPlace(std::vector<NotedLine>& lines, std::int64_t seen, Allowance allowance) {
    if (seen < allowance.first + allowance.latest)
        return lines.emplace_back();
    return lines[allowance.first + ((seen - allowance.first) % allowance.latest)];
}

bool isInsideCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::string withoutMiddle(std::string_view text) {
    std::string_view end = text.substr(text.size() - keptOfLineEnd);
    while (!end.empty() && isInsideCharacter(end.front()))
        end.remove_prefix(1);
    return shorten(text, keptOfLineStart).append(" ").append(end);
}

/// Uses the memory that `noted` has, since most lines overwrite an earlier one.
void copy(const LexedLine& line, std::int64_t progress, NotedLine& noted) {
    if (line.text.size() > keptOfLineStart + keptOfLineEnd)
        noted.text = withoutMiddle(line.text);
    else
        noted.text.assign(line.text);
    noted.bodyStart = line.prefix().size();
    noted.line = line.number;
    noted.time = line.time;
    noted.rank = line.rank;
    noted.progressBefore = progress;
    noted.fromKernel = line.fromKernel;
}

} // namespace

std::uint64_t shapeOf(std::string_view body) {
    static constexpr auto kept = [] {
        std::array<unsigned char, 256> table{};
        for (std::size_t c = 0; c < table.size(); ++c)
            table[c] = c < 128 && !isDigit(static_cast<char>(c)) && c != ' ' && c != '#' ? 1 : 0;
        return table;
    }();
    std::array<char, 512> letters; // NOLINT(*-member-init): filled as far as it is read
    std::uint64_t hash = 0;
    for (std::size_t start = 0; start < body.size(); start += letters.size()) {
        std::size_t count = 0;
#pragma GCC unroll 4
        for (const char c : body.substr(start, letters.size())) {
            letters[count] = c;
            count += kept[static_cast<unsigned char>(c)];
        }
        hash = XXH3_64bits_withSeed(letters.data(), count, hash);
    }
    return hash;
}

void LineDigest::note(const LexedLine& line, std::int64_t progress) {
    Kind* const kind = kindFor(line);
    if (kind == nullptr) {
        copy(line, progress, nextPlace(passing, passed++, {.first = 0, .latest = passingLines}));
        return;
    }
    const Allowance usual = line.rank ? ofOneRank : ofAllRanks;
    copy(line, progress, nextPlace(kind->lines, kind->seen++, kind->sparing ? ofSparingKind : usual));
    kind->lastLine = line.number;
}

/// Null for a line that only passes through.
LineDigest::Kind* LineDigest::kindFor(const LexedLine& line) {
    const std::uint64_t key = keyOf(line.shape, line.rank);
    if (const auto known = mayBeKnown(key) ? kinds.find(key) : kinds.end(); known != kinds.end())
        return &known->second;
    const Worth worth = worthOf(line);
    if (kinds.size() >= kindsOfACrowd && worth == Worth::Plain && !hasPassedBefore(line.shape))
        return nullptr;
    return &addKind(key, worth);
}

LineDigest::Kind& LineDigest::addKind(std::uint64_t key, Worth worth) {
    if (kinds.size() >= mostKinds)
        forgetTheMiddle();
    const bool sparing =
        worth != Worth::Error && kinds.size() >= (worth == Worth::Plain ? kindsOfAStart : kindsOfACrowd);
    if (!m_keyBits.empty())
        m_keyBits[key % keyBitCount] = true;
    return kinds[key] = {.worth = worth, .sparing = sparing};
}

bool LineDigest::mayBeKnown(std::uint64_t key) {
    if (kinds.size() < kindsOfACrowd)
        return true;
    if (m_keyBits.empty()) {
        m_keyBits.resize(keyBitCount);
        for (const auto& entry : kinds)
            m_keyBits[entry.first % keyBitCount] = true;
    }
    return m_keyBits[key % keyBitCount];
}

bool LineDigest::hasPassedBefore(std::uint64_t shape) {
    passedShapes.resize(rememberedShapes);
    const auto mark = static_cast<std::uint32_t>(shape >> 32U);
    return std::exchange(passedShapes[shape % rememberedShapes], mark) == mark;
}

void LineDigest::keepEnding() {
    for (std::int64_t i = std::max<std::int64_t>(passed - linesOfAnEnding, 0); i < passed; ++i) {
        NotedLine& line = passing[static_cast<std::size_t>(i) % passingLines];
        const std::uint64_t key = keyOf(shapeOf(line.body()), line.rank);
        if (line.text.empty() || kinds.contains(key))
            continue;
        Kind& kind = addKind(key, Worth::Warning);
        kind.seen = 1;
        kind.lastLine = line.line;
        kind.lines.push_back(std::exchange(line, {}));
    }
}

void LineDigest::forgetTheMiddle() {
    struct Entry {
        std::int64_t lastLine;
        std::uint64_t key;
        std::int64_t seen;
        Worth worth;
    };
    std::vector<Entry> all;
    all.reserve(kinds.size());
    for (const auto& [key, kind] : kinds)
        all.push_back({.lastLine = kind.lastLine, .key = key, .seen = kind.seen, .worth = kind.worth});
    const auto age = [](const Entry& entry) { return std::pair(entry.lastLine, entry.key); };
    const auto middleStart = all.begin() + kindsSparedAtEachEnd;
    const auto middleEnd = all.end() - kindsSparedAtEachEnd;
    std::ranges::nth_element(all, middleStart, {}, age);
    std::ranges::nth_element(middleStart, middleEnd, all.end(), {}, age);

    // Among equals, what recurs says more than what came once, and the first sign of trouble more than later ones.
    const auto claim = [](const Entry& entry) {
        return std::tuple(entry.worth, entry.seen > 1, -entry.lastLine, entry.key);
    };
    const auto forgotten = middleStart + kindsSparedBetween;
    std::ranges::nth_element(middleStart, forgotten, middleEnd, std::greater(), claim);
    for (auto entry = forgotten; entry != middleEnd; ++entry)
        kinds.erase(entry->key);
    m_keyBits.clear();
}

std::vector<NotedLine> LineDigest::lines() const {
    std::vector<const NotedLine*> ordered;
    for (const auto& entry : kinds)
        for (const NotedLine& line : entry.second.lines)
            ordered.push_back(&line);
    for (const NotedLine& line : passing)
        if (!line.text.empty())
            ordered.push_back(&line);
    std::ranges::sort(ordered, [](const NotedLine* a, const NotedLine* b) {
        return std::tie(a->line, a->progressBefore, a->text) < std::tie(b->line, b->progressBefore, b->text);
    });
    std::vector<NotedLine> all;
    all.reserve(ordered.size());
    for (const NotedLine* line : ordered)
        all.push_back(*line);
    return all;
}

} // namespace runsleuth
