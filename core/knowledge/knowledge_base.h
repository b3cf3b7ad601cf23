#pragma once

#include "core/io/data_files.h"
#include "core/knowledge/lever.h"
#include "core/knowledge/releases/release_index.h"
#include "core/knowledge/rule.h"

#include <memory>

namespace runsleuth {

/// The texts of one failure that conditions look at.
struct Searched {
    const Haystack& exceptions;
    const Haystack& frames;
    const Haystack& lines;
};

/// The built-in knowledge, and a team's own rules. Once loaded, it is safe to use from any thread.
class KnowledgeBase {
public:
    std::vector<std::string> problems; ///< Of a team's files. Each names a file, a field and a reason.
    std::string version;               ///< Changes with any rule, so that stored verdicts are worked out again.
    std::shared_ptr<const ReleaseIndex> releases = ReleaseIndex::builtIn();

    /// Adds the rules in those of the folders that exist, and takes a `releases.index` there that is no older.
    static KnowledgeBase load(const std::vector<std::filesystem::path>& folders = {});
    /// Adds a team's file. A broken rule becomes a problem, and the others still load.
    void add(const DataFile& file);

    /// The rules and known issues that may apply to these texts; no others are loaded. A team's come first, so that
    /// they win over built-in ones that are otherwise their equals.
    [[nodiscard]] std::vector<const Rule*> rulesFor(const Searched& texts) const;
    /// Reads now what nearly every diagnosis would read on first use.
    void readAhead() const;
    /// Loads them all, which is slow.
    [[nodiscard]] std::vector<const Rule*> allRules() const;

private:
    [[nodiscard]] std::vector<const Rule*> afterTeamRules(const std::vector<const Rule*>& builtIn) const;

    std::vector<std::shared_ptr<const Rule>> m_teamRules;
};

/// The public names of causes, each with a title.
const std::map<std::string, std::string>& causes();
/// The remedies that may apply to these texts.
std::vector<const Rule*> builtInRemediesFor(const Searched& texts);
std::vector<const Rule*> allBuiltInRemedies();
const Levers& builtInLevers();
/// Loads all that is built in, and names the entries that are broken.
std::vector<std::string> builtInProblems();

} // namespace runsleuth
