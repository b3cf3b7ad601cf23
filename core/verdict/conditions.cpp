#include "core/verdict/conditions.h"

#include "core/base/strings.h"
#include "core/base/version_ranges.h"
#include "core/detect/blame.h"
#include "core/detect/situation.h"
#include "core/series/environment.h"
#include "core/series/settings.h"
#include "core/verdict/exception_tree.h"
#include "core/verdict/scene_conditions.h"

#include <ranges>
#include <utility>

namespace runsleuth {

namespace {

using Kind = Condition::Kind;

std::optional<Match> holdsIf(bool holds) {
    return holds ? std::optional(Match()) : std::nullopt;
}

std::optional<Match> assume(Examiner::Use use, std::string what) {
    std::optional<Match> match = holdsIf(use == Examiner::Use::Requirement);
    if (match)
        match->assumed.push_back(std::move(what));
    return match;
}

Distance distanceOf(const Incident& incident, int index) {
    if (index == incident.rootIndex)
        return Distance::Root;
    for (int outer = incident.rootIndex; outer >= 0; outer = incident.traceback->exceptions[outer].parent)
        if (outer == index)
            return Distance::Wrapper;
    return Distance::SetAside;
}

} // namespace

void Match::absorb(Match other) {
    values.merge(other.values);
    evidence.insert(evidence.end(), other.evidence.begin(), other.evidence.end());
    assumed.insert(assumed.end(), other.assumed.begin(), other.assumed.end());
    if (other.onset && (!onset || other.onset->step < onset->step))
        onset = other.onset;
    distance = std::max(distance, other.distance);
    byException = byException || other.byException;
    byFinding = byFinding || other.byFinding;
    byKernel = byKernel || other.byKernel;
}

Examiner::Examiner(const Grounds& grounds, std::optional<Incident> incident, std::string cause)
    : m_grounds(grounds), m_incident(std::move(incident)), m_cause(std::move(cause)) {
    if (!m_incident)
        return;
    const std::vector<Exception>& exceptions = m_incident->traceback->exceptions;
    for (int i = 0; std::cmp_less(i, exceptions.size()); ++i) {
        const Exception& exception = exceptions[i];
        const Distance distance = distanceOf(*m_incident, i);
        const std::string whole = matchText(exception);
        const std::string first =
            matchText({.type = exception.type, .message = std::string(firstLine(exception.message))});
        m_exceptions.push_back({.text = first, .exception = &exception, .distance = distance});
        if (whole != first)
            m_exceptions.push_back({.text = whole, .exception = &exception, .distance = distance});
        for (const Frame& frame : std::views::reverse(exception.frames))
            m_frames.push_back({.text = matchText(frame), .frame = &frame, .distance = distance});
    }
    const auto haystackOf = [](std::vector<Text>& texts) {
        std::ranges::stable_sort(texts, {}, &Text::distance);
        std::vector<std::string_view> views;
        views.reserve(texts.size());
        for (const Text& text : texts)
            views.emplace_back(text.text);
        return Haystack(std::move(views));
    };
    m_exceptionTexts = haystackOf(m_exceptions);
    m_frameTexts = haystackOf(m_frames);
    const auto& phases = PatternTable::named("exceptions/phases").entries;
    const auto phase =
        std::ranges::find_if(phases, [&](const auto& entry) { return !m_frameTexts.find(entry.pattern).empty(); });
    m_phase = phase == phases.end() ? "setup" : phase->label;
    m_phase = m_frames.empty() ? "" : m_phase;
}

std::optional<Match> Examiner::any(const Conditions& conditions, Use use) const {
    std::optional<Match> weaker;
    for (const Condition& condition : conditions) {
        auto match = test(condition, use);
        if (match && match->assumed.empty() && match->distance != Distance::SetAside)
            return match;
        if (!weaker)
            weaker = std::move(match);
    }
    return weaker;
}

std::optional<Match> Examiner::all(const Conditions& conditions, Use use) const {
    Match whole;
    for (const Condition& condition : conditions) {
        auto match = test(condition, use);
        if (!match)
            return std::nullopt;
        whole.absorb(std::move(*match));
    }
    return whole;
}

std::optional<Match> Examiner::test(const Condition& condition, Use use) const {
    auto match = testAlone(condition, use);
    if (match && !condition.why.empty() && !match->evidence.empty())
        match->evidence.front().why = condition.why;
    return match;
}

std::optional<Match> Examiner::testAlone(const Condition& condition, Use use) const {
    const Pattern& pattern = condition.pattern;
    const Frame* raising = m_incident ? m_incident->root().raisingFrame() : nullptr;
    switch (condition.kind) {
    case Kind::Exception:
        return testException(pattern);
    case Kind::Line:
        return testLine(pattern, use);
    case Kind::Frame:
        return testFrames(pattern, nullptr);
    case Kind::LastFrame:
        return raising == nullptr ? std::nullopt : testFrames(pattern, raising);
    case Kind::OwnFrame:
        return m_incident && m_incident->ownFrame() != nullptr ? testFrames(pattern, m_incident->ownFrame())
                                                               : std::nullopt;
    case Kind::RaisedBy:
        return holdsIf(raising != nullptr && pattern.matchesAll(libraryOf(*raising)));
    case Kind::Phase:
        return holdsIf(!m_phase.empty() && pattern.matchesAll(m_phase));
    case Kind::Framework:
        return holdsIf(std::ranges::any_of(m_grounds.attempt.environment.frameworks,
                                           [&](const std::string& name) { return pattern.matchesAll(name); }));
    case Kind::Package:
    case Kind::Environment:
        return testFact(condition, use);
    case Kind::Setting:
        return testSetting(condition, use);
    case Kind::Finding:
        return testFinding(pattern.source());
    case Kind::Moment:
    case Kind::Stack:
    case Kind::Code:
    case Kind::Relation:
    case Kind::Before:
    case Kind::StopsAt:
    case Kind::ReleaseIndex:
        return m_grounds.scene == nullptr ? std::nullopt : testScene(condition, *m_grounds.scene, attempt().config);
    case Kind::Cause:
        return holdsIf(!m_cause.empty() && pattern.matchesAll(m_cause));
    case Kind::Any:
        return any(condition.parts, use);
    case Kind::All:
        return all(condition.parts, use);
    case Kind::Not:
        return holdsIf(!any(condition.parts, Use::Other));
    }
    return std::nullopt;
}

std::optional<Match> Examiner::testException(const Pattern& pattern) const {
    const std::vector<std::size_t> found = m_exceptionTexts.find(pattern);
    if (found.empty())
        return std::nullopt;
    const Text& text = m_exceptions[found.front()];
    return Match{.values = pattern.capture(text.text).value_or(Captures()),
                 .evidence = {m_incident->evidenceOf(*text.exception)},
                 .distance = text.distance,
                 .byException = true};
}

std::optional<Match> Examiner::testFrames(const Pattern& pattern, const Frame* only) const {
    for (const std::size_t index : m_frameTexts.find(pattern)) {
        const Frame& frame = *m_frames[index].frame;
        if (only == nullptr || only == &frame)
            return Match{.values = pattern.capture(m_frames[index].text).value_or(Captures()),
                         .evidence = {{.file = m_incident->part->file->path,
                                       .line = frame.logLine,
                                       .text = describe(frame) + (frame.source.empty() ? "" : ": " + frame.source)}},
                         .byException = true};
    }
    return std::nullopt;
}

std::optional<Match> Examiner::testLine(const Pattern& pattern, Use use) const {
    for (const Sighting& sighting : scope().find(pattern)) {
        if (use == Use::Trigger && m_grounds.endings.survived(sighting))
            continue;
        const auto values = pattern.capture(sighting.line->body());
        return Match{.values = values ? *values : pattern.capture(sighting.line->text).value_or(Captures()),
                     .evidence = {sighting.evidence()},
                     .byKernel = sighting.line->fromKernel};
    }
    return std::nullopt;
}

std::optional<Match> Examiner::testFinding(std::string_view name) const {
    const Finding* finding = findingNamed(m_grounds.findings, name);
    if (finding == nullptr)
        return std::nullopt;
    return Match{.values = valuesOf(*finding),
                 .evidence = finding->evidence,
                 .onset = onsetOf(*finding),
                 .byFinding = !finding->evidence.empty()};
}

std::optional<Match> Examiner::testSetting(const Condition& condition, Use use) const {
    bool recorded = false;
    for (const Config::value_type& setting : m_grounds.attempt.config) {
        const std::string_view key = afterLast(setting.first, '.');
        if (!mayMatch(condition.pattern, lower(key)) || !condition.pattern.matchesAll(key))
            continue;
        recorded = true;
        if (const auto values = condition.value.capture(setting.second.value.text))
            return Match{.values = *values, .evidence = {evidenceOf(setting, {})}};
    }
    return recorded ? std::nullopt : assume(use, "a setting that it depends on");
}

std::optional<Match> Examiner::testFact(const Condition& condition, Use use) const {
    const std::string& name = condition.pattern.source();
    const bool isPackage = condition.kind == Kind::Package;
    const std::map<std::string, std::string>& inferred = m_grounds.attempt.environment.inferred;
    if (const auto range = inferred.find(name); isPackage && range != inferred.end()) {
        const std::string& wanted = condition.value.source();
        if (wanted.empty() || rangeIsWithin(range->second, wanted))
            return Match{.evidence = {{.text = name + range->second + ", inferred from the traceback's lines"}}};
        return rangesOverlap(range->second, wanted) ? assume(use, "the version of " + name) : std::nullopt;
    }
    const std::string value =
        isPackage ? m_grounds.attempt.environment.version(name) : m_grounds.attempt.environment.fact(name);
    if (value.empty())
        return assume(use, isPackage ? "the version of " + name : "the " + name);
    const bool anyVersion = condition.value.source().empty();
    if (isPackage ? !anyVersion && !versionIsIn(value, condition.value.source()) : !condition.value.foundIn(value))
        return std::nullopt;
    return Match{.evidence = {{.text = name + " " + value}}};
}

} // namespace runsleuth
