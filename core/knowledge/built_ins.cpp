#include "core/knowledge/built_ins.h"

#include "core/base/errors.h"
#include "core/knowledge/lever_reader.h"
#include "core/knowledge/reproductions.h"
#include "core/knowledge/rule_reader.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace runsleuth {

namespace {

/// Gives the parsed entry to `read`, and notes the fault if that finds one.
void readEntry(const IndexEntry& entry, std::vector<std::string>& problems,
               const std::function<void(const Field&)>& read) {
    try {
        const Json json = Json::parse(entry.json);
        read(Field(json, nullptr, std::string(entry.id)));
    } catch (const Error& error) {
        problems.push_back(fmt::format("{}: {}", entry.file, error.what()));
    }
}

auto readerOf(std::string_view table) {
    if (table == "remedies")
        return readRemedy;
    return table == "issues" ? readKnownIssue : readRule;
}

} // namespace

const BuiltIns& BuiltIns::instance() {
    // Never freed: taking the rules and their patterns apart at exit would add a twentieth to a small diagnosis.
    static const auto* const builtIns = new BuiltIns;
    return *builtIns;
}

BuiltIns::BuiltIns() : m_index(Index::read(builtInIndexBytes())) {
    for (const IndexEntry& entry : m_index.entries) {
        if (isOneOf(entry.table, {"rules", "issues"}))
            m_ruleEntries.push_back(&entry);
        else if (entry.table == "remedies")
            m_remedyEntries.push_back(&entry);
        else if (isOneOf(entry.table, {"fixes", "will_not_help"}))
            m_sharedById.emplace(entry.id, &entry);
        else if (entry.table == reproductionsTable && entry.file == reproductionsFile)
            m_reproductionsById.emplace(entry.id, &entry);
        else if (!isOneOf(entry.table, {"levers", "stacks"}))
            m_problems.push_back(fmt::format("{}: {}: is no table of knowledge", entry.file, entry.table));
    }
}

std::vector<const Rule*> BuiltIns::rules(const IndexEntry::Holds& holds) const {
    return candidates(m_ruleEntries, holds);
}

std::vector<const Rule*> BuiltIns::remedies(const IndexEntry::Holds& holds) const {
    return candidates(m_remedyEntries, holds);
}

std::vector<const Rule*> BuiltIns::candidates(const std::vector<const IndexEntry*>& entries,
                                              const IndexEntry::Holds& holds) const {
    std::vector<const Rule*> found;
    for (const IndexEntry* entry : entries) {
        if (!entry->mayApply(holds))
            continue;
        const std::scoped_lock lock(m_mutex);
        if (const Rule* rule = load(*entry))
            found.push_back(rule);
    }
    return found;
}

const Rule* BuiltIns::load(const IndexEntry& entry) const {
    const auto [place, isNew] = m_rules.try_emplace(&entry);
    std::unique_ptr<const Rule>& rule = place->second;
    if (isNew) {
        const Origin origin{.file = std::string(entry.file),
                            .trust = Trust::BuiltIn,
                            .shared = std::bind_front(&BuiltIns::shared, this)};
        const auto read = readerOf(entry.table);
        std::unique_ptr<Rule> made;
        readEntry(entry, m_problems, [&](const Field& field) { made = std::make_unique<Rule>(read(field, origin)); });
        if (const auto runs = m_reproductionsById.find(entry.id); made && runs != m_reproductionsById.end())
            readEntry(*runs->second, m_problems, [&](const Field& field) { gradeReproduced(*made, field); });
        rule = std::move(made);
    }
    return rule.get();
}

Json BuiltIns::shared(std::string_view table, const std::string& id) const {
    for (auto [each, end] = m_sharedById.equal_range(id); each != end; ++each) {
        if (each->second->table == table) {
            Json entry = Json::parse(each->second->json);
            entry["id"] = id;
            return entry;
        }
    }
    return nullptr;
}

const Levers& BuiltIns::levers() const {
    const std::scoped_lock lock(m_mutex);
    if (!m_levers)
        m_levers = readLevers();
    return *m_levers;
}

Levers BuiltIns::readLevers() const {
    Levers all;
    for (const IndexEntry& entry : m_index.entries)
        if (entry.table == "levers")
            readEntry(entry, m_problems, [&](const Field& field) { all.levers.push_back(readLever(field)); });
    for (const IndexEntry& entry : m_index.entries)
        if (entry.table == "stacks")
            readEntry(entry, m_problems,
                      [&](const Field& field) { all.stacks.emplace_back(readStack(field, all)).file = entry.file; });
    std::ranges::stable_sort(all.stacks, {}, &Stack::role);
    return all;
}

std::vector<std::string> BuiltIns::problems() const {
    static_cast<void>(levers());
    const std::scoped_lock lock(m_mutex);
    for (const auto* entries : {&m_ruleEntries, &m_remedyEntries})
        for (const IndexEntry* entry : *entries)
            load(*entry);
    return m_problems;
}

} // namespace runsleuth
