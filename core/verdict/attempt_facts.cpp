#include "core/series/environment.h"
#include "core/series/launch_script.h"
#include "core/series/memory_use.h"
#include "core/series/settings.h"
#include "core/verdict/attempts.h"
#include "core/verdict/versions/dating.h"

namespace runsleuth {

namespace {

EnteredFigures figuresFor(const Scope& scope, bool isLast, const std::vector<AnchoredFigures>& entered) {
    EnteredFigures figures;
    for (const AnchoredFigures& entry : entered) {
        const auto holdsAnchor = [&](const Part& part) {
            return part.file->path == entry.file && part.holds(entry.line);
        };
        if (entry.file.empty() ? !isLast : std::ranges::none_of(scope.parts(), holdsAnchor))
            continue;
        if (entry.figures.batchSize)
            figures.batchSize = entry.figures.batchSize;
        if (entry.figures.capacityBytes)
            figures.capacityBytes = entry.figures.capacityBytes;
    }
    return figures;
}

/// Versions are often what changed between launches, so what an earlier one states of itself comes first.
Environment earlierEnvironment(const Scope& scope, Environment ofTheRun) {
    Environment own = environmentOf(scope);
    own.facts.merge(ofTheRun.facts);
    own.packages.merge(ofTheRun.packages);
    own.frameworks = std::move(ofTheRun.frameworks);
    return own;
}

/// Settings files that belong to no one launch go with the last, but an earlier one that states no batch used them too.
Config earlierConfig(const Scope& scope, const Environment& environment, std::vector<Part> ofTheLast) {
    Config config = configOf(scope);
    if (!batchOf(config, environment, scope).size) {
        std::erase_if(ofTheLast, [](const Part& part) { return part.file->format == "console"; });
        config.merge(configOf(Scope(std::move(ofTheLast))));
    }
    return config;
}

Batch batchWith(Batch batch, const EnteredFigures& entered) {
    if (entered.batchSize) {
        batch.size = entered.batchSize;
        batch.key = "entered by hand";
    }
    return batch;
}

} // namespace

std::vector<AttemptFacts> attemptsOf(const Records& records, const std::vector<AnchoredFigures>& entered,
                                     const ReleaseIndex& releases) {
    std::vector<std::shared_ptr<const Scope>> scopes;
    for (std::vector<Part>& parts : splitAttempts(records.files))
        scopes.push_back(std::make_shared<const Scope>(std::move(parts)));
    const Environment ofTheRun = scopes.size() == 1 ? environmentOf(*scopes.back(), records.files)
                                                    : environmentOf(Scope(wholeFiles(records.files)), records.files);
    const std::vector<MemoryTrack> tracks = memoryTracks(records);

    std::vector<AttemptFacts> attempts;
    for (const std::shared_ptr<const Scope>& scope : scopes) {
        const bool isLast = scope == scopes.back();
        Environment environment = isLast ? ofTheRun : earlierEnvironment(*scope, ofTheRun);
        environment.inferred = inferredVersions(*scope, environment, releases);
        Config config = isLast ? configOf(*scope) : earlierConfig(*scope, environment, scopes.back()->parts());
        // A script is edited between launches, so it speaks only for the last.
        const ScriptCommand* script = isLast ? commandThatLaunched(*scope, config, environment, records.code) : nullptr;
        if (script != nullptr)
            addSettingsOf(*script, *scope, config, environment);
        const EnteredFigures figures = figuresFor(*scope, isLast, entered);
        Batch batch = batchWith(batchOf(config, environment, *scope), figures);
        attempts.push_back({.records = records,
                            .scope = scope,
                            .environment = std::move(environment),
                            .config = std::move(config),
                            .batch = std::move(batch),
                            .entered = figures,
                            .memoryTracks = tracks,
                            .reach = reachOf(records, *scope),
                            .script = script});
    }
    return attempts;
}

} // namespace runsleuth
