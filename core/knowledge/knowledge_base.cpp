#include "core/knowledge/knowledge_base.h"

#include "core/base/errors.h"
#include "core/base/hash.h"
#include "core/index/wordings.h"
#include "core/io/json.h"
#include "core/io/resources.h"
#include "core/knowledge/built_ins.h"
#include "core/knowledge/rule_reader.h"
#include "core/patterns/table.h"

#include <nlohmann/json.hpp>

#include <set>

namespace runsleuth {

namespace {

const Haystack& textsAt(const Searched& texts, CluePlace place) {
    if (place == CluePlace::Exception)
        return texts.exceptions;
    return place == CluePlace::Frame ? texts.frames : texts.lines;
}

Json readTeamFile(const DataFile& file) {
    Json document = parseLenientJson(file.text);
    if (!document.is_object() || !document.contains("rules") || !document["rules"].is_array())
        throw Error("rules: must be a list");
    if (document.value("format", Json(1)) != 1)
        throw Error("format: this version reads format 1");
    expandTerms(document);
    return document;
}

/// A name means the entry of the file's own table, or else the built-in one.
Origin originOf(const DataFile& file, const Json& document) {
    return {.file = file.name, .shared = [&document](std::string_view table, const std::string& name) {
                const auto own = document.find(table);
                return own != document.end() && own->contains(name) ? own->at(name)
                                                                    : BuiltIns::instance().shared(table, name);
            }};
}

void takeNewerReleases(const std::filesystem::path& path, KnowledgeBase& base) {
    if (std::error_code ignored; !std::filesystem::exists(path, ignored))
        return;
    try {
        const std::shared_ptr<const ReleaseIndex> index = ReleaseIndex::fromFile(path);
        if (index->date() < base.releases->date())
            throw Error("it is of " + index->date() + ", so the one of " + base.releases->date() + " is used");
        base.releases = index;
    } catch (const Error& error) {
        base.problems.push_back(path.string() + ": " + error.what());
    }
}

} // namespace

const std::map<std::string, std::string>& causes() {
    static const std::map<std::string, std::string> all = Json::parse(resource("causes.json"));
    return all;
}

std::vector<const Rule*> builtInRemediesFor(const Searched& texts) {
    return BuiltIns::instance().remedies([&](const Clue& clue) { return textsAt(texts, clue.place).holds(clue.text); });
}

std::vector<const Rule*> allBuiltInRemedies() {
    return BuiltIns::instance().remedies([](const Clue&) { return true; });
}

const Levers& builtInLevers() {
    return BuiltIns::instance().levers();
}

std::vector<std::string> builtInProblems() {
    return BuiltIns::instance().problems();
}

KnowledgeBase KnowledgeBase::load(const std::vector<std::filesystem::path>& folders) {
    KnowledgeBase base;
    base.version = hexHashOf(RUNSLEUTH_VERSION + std::string(BuiltIns::instance().version()));
    for (const Resource& table : resourcesUnder("patterns/"))
        base.version = hexHashOf(base.version + hexHashOf(table.bytes));
    for (const std::filesystem::path& folder : folders)
        for (const DataFile& file : dataFilesIn(folder, base.problems))
            base.add(file);
    for (const std::filesystem::path& folder : folders)
        takeNewerReleases(folder / "releases.index", base);
    base.version =
        hexHashOf(base.version + base.releases->fingerprint() + hexHashOf(resource("releases/companions.json")));
    return base;
}

void KnowledgeBase::add(const DataFile& file) {
    version = hexHashOf(version + hexHashOf(file.text));
    const auto report = [&](const Error& error) { problems.push_back(file.name + ": " + error.what()); };
    Json document;
    try {
        document = readTeamFile(file);
    } catch (const Error& error) {
        report(error);
        return;
    }
    int number = 0;
    for (const Json& json : document["rules"]) {
        ++number;
        const bool hasId = json.contains("id") && json["id"].is_string();
        const std::string name = "rule " + (hasId ? json["id"].get<std::string>() : std::to_string(number));
        try {
            auto rule = std::make_shared<const Rule>(readRule(Field(json, nullptr, name), originOf(file, document)));
            std::erase_if(m_teamRules, [&](const auto& earlier) { return earlier->id == rule->id; });
            m_teamRules.push_back(std::move(rule));
        } catch (const Error& error) {
            report(error);
        }
    }
}

std::vector<const Rule*> KnowledgeBase::rulesFor(const Searched& texts) const {
    return afterTeamRules(
        BuiltIns::instance().rules([&](const Clue& clue) { return textsAt(texts, clue.place).holds(clue.text); }));
}

void KnowledgeBase::readAhead() const {
    PatternTable::all();
    std::ignore = releases->packageNames();
    builtInLevers();
}

std::vector<const Rule*> KnowledgeBase::allRules() const {
    return afterTeamRules(BuiltIns::instance().rules([](const Clue&) { return true; }));
}

std::vector<const Rule*> KnowledgeBase::afterTeamRules(const std::vector<const Rule*>& builtIn) const {
    std::vector<const Rule*> rules;
    std::set<std::string_view> replaced;
    for (const auto& rule : m_teamRules) {
        rules.push_back(rule.get());
        replaced.insert(rule->id);
    }
    std::ranges::copy_if(builtIn, std::back_inserter(rules),
                         [&](const Rule* rule) { return !replaced.contains(rule->id); });
    return rules;
}

} // namespace runsleuth
