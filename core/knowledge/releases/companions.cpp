#include "core/knowledge/releases/companions.h"

#include "core/io/resources.h"

#include <nlohmann/json.hpp>

namespace runsleuth {

namespace {

std::vector<Companions> readCompanions() {
    std::vector<Companions> all;
    for (const nlohmann::json& entry : nlohmann::json::parse(resource("releases/companions.json"))) {
        const nlohmann::json& source = entry.at("source");
        Companions& companions = all.emplace_back(
            Companions{.package = entry.at("package"),
                       .base = entry.at("base"),
                       .baseGivesWay = entry.value("base_gives_way", false),
                       .source = {.url = source.at("url"), .shows = source.at("shows"), .title = source.at("title")}});
        for (const nlohmann::json& pair : entry.at("pairs"))
            companions.pairs.push_back({.ofPackage = pair.at(0), .ofBase = pair.at(1)});
    }
    return all;
}

} // namespace

const std::vector<Companions>& allCompanions() {
    static const std::vector<Companions> all = readCompanions();
    return all;
}

} // namespace runsleuth
