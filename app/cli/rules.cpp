#include "app/cli/terminal.h"
#include "core/base/phrases.h"
#include "core/library/self_check.h"
#include "core/report/documents.h"
#include "core/report/tables.h"

namespace runsleuth {

int listRulesCommand(const Arguments& arguments) {
    const KnowledgeBase knowledge = KnowledgeBase::load(libraryOptionsOf(arguments).ruleFolders);
    std::ranges::for_each(knowledge.problems, warn);
    Rows rows{{"Rule", "Level", "Confidence", "Fixes"}};
    for (const Rule* rule : knowledge.allRules())
        rows.push_back({rule->id, std::string(levelNames.at(static_cast<std::size_t>(rule->level))),
                        nameOf(rule->confidence), std::to_string(rule->fixes.size())});
    Section section;
    section.table(std::move(rows));
    if (arguments.json)
        print(jsonOf(knowledge));
    else
        print(Page{.sections = {section}});
    return Done;
}

int checkRulesCommand(const Arguments& arguments) {
    const LibraryOptions options = libraryOptionsOf(arguments);
    KnowledgeBase knowledge = KnowledgeBase::load(options.ruleFolders);
    const CheckResult result = checkKnowledge(knowledge, ConsoleStyles::load(options.styleFolder));
    knowledge.problems = result.problems;
    if (arguments.json) {
        print(jsonOf(knowledge));
    } else {
        for (const std::string& problem : result.problems)
            print(printable(problem) + "\n");
        print(counted(std::ssize(knowledge.allRules()), "rule") + ", " + counted(result.samples, "sample") + ", " +
              counted(std::ssize(result.problems), "problem") + "\n");
        print(printable("Release index of " + knowledge.releases->date() + ": " + knowledge.releases->origin()) + "\n");
    }
    return result.problems.empty() ? Done : Unusable;
}

} // namespace runsleuth
