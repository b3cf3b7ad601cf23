#include "core/verdict/root.h"

namespace runsleuth {

namespace {

using Role = TracebackGroup::Role;

Role roleOf(const Incident& incident, bool isLikeTheRoot, bool thereIsARoot) {
    if (isLikeTheRoot && incident.weight != Incident::Weight::Survived)
        return Role::Root;
    if (incident.weight < Incident::Weight::Doubtful)
        return incident.fallout ? Role::Fallout : Role::Other;
    // What the interpreter ignores while it shuts down after a crash comes of that crash.
    return incident.traceback->origin == TracebackOrigin::Ignored && thereIsARoot ? Role::Fallout : Role::Survived;
}

std::vector<TracebackGroup> fold(const Incidents& incidents, const Incident* root, std::optional<Role> roleOfAll) {
    const std::string rootLikeness = root == nullptr ? "" : root->likeness();
    std::vector<TracebackGroup> groups;
    std::map<std::pair<std::string, Role>, std::size_t> known;
    for (const Incident& incident : incidents) {
        const std::string likeness = incident.likeness();
        const Role role = roleOfAll.value_or(roleOf(incident, likeness == rootLikeness, root != nullptr));
        const auto [place, added] = known.try_emplace({likeness, role}, groups.size());
        if (added)
            groups.push_back({.copies = 0, .role = role});
        TracebackGroup& group = groups[place->second];
        if (added || (root != nullptr && incident.traceback == root->traceback)) {
            group.traceback = *incident.traceback;
            group.file = incident.part->file->path;
            group.root = incident.rootIndex;
        }
        ++group.copies;
        if (const auto rank = incident.rank; rank && !std::ranges::binary_search(group.ranks, *rank))
            group.ranks.insert(std::ranges::upper_bound(group.ranks, *rank), *rank);
    }
    std::ranges::stable_sort(groups, {}, &TracebackGroup::role);
    return groups;
}

} // namespace

std::vector<TracebackGroup> foldTracebacks(const Incidents& incidents, const Root& root) {
    return fold(incidents, root.incident(), std::nullopt);
}

std::vector<TracebackGroup> foldEarlierTracebacks(const Incidents& incidents, const Root& root) {
    return fold(incidents, root.incident(), Role::EarlierAttempt);
}

} // namespace runsleuth
