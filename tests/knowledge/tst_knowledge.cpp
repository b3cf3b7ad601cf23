#include "core/base/strings.h"
#include "core/index/index.h"
#include "core/index/index_writer.h"
#include "core/knowledge/knowledge_base.h"
#include "core/knowledge/reproductions.h"
#include "core/platform/files.h"
#include "tests/support/check.h"

using nlohmann::json;

namespace {

using Ids = std::vector<std::string>;

/// A team's rule that is whole, with these fields added or replaced.
json teamRule(const std::string& fields) {
    json rule = json::parse(
        R"({"id": "disk-full/ours", "cause": "disk-full", "confidence": "high", "summary": "s", "trigger": [{"line": "full"}]})");
    rule.update(json::parse(fields));
    return rule;
}

KnowledgeBase withTeamFile(const json& rules, const std::string& tables = "{}") {
    json document = json::parse(tables);
    document["format"] = 1;
    document["rules"] = rules;
    KnowledgeBase base;
    base.add({.name = "team.json", .text = document.dump()});
    return base;
}

/// The ids of the entries that the index keeps for a run that holds only these clues.
Ids candidates(const std::string& rules, const std::map<CluePlace, std::string>& run) {
    IndexWriter writer;
    writer.add("rules.json", {{"format", 1}, {"rules", json::parse(rules)}});
    const std::string bytes = writer.bytes();
    Ids ids;
    for (const IndexEntry& entry : Index::read(bytes).entries)
        if (entry.mayApply(
                [&](const Clue& clue) { return run.contains(clue.place) && contains(run.at(clue.place), clue.text); }))
            ids.emplace_back(entry.id);
    return ids;
}

void collectWordings(const json& value, bool isPattern, std::vector<std::string>& wordings) {
    if (value.is_string() && isPattern)
        wordings.push_back(value);
    if (!value.is_structured())
        return;
    for (const auto& [key, part] : value.items())
        collectWordings(part,
                        (isPattern && value.is_array()) ||
                            isOneOf(key, {"exception", "type", "line", "frame", "last_frame", "own_frame", "raised_by",
                                          "signs", "frames", "messages"}),
                        wordings);
}

} // namespace

class KnowledgeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theIndexKeepsOnlyEntriesWhoseCluesTheRunHolds() {
        const std::string rules = R"([
            {"id": "either", "trigger": [{"exception": ["No space", "(?i)quota exceeded"]}, {"line": "ENOSPC"}]},
            {"id": "both", "trigger": [{"exception": "No space"}], "requires": [{"last_frame": "serialization\\.py"}]},
            {"id": "unless", "trigger": [{"all": [{"line": "ENOSPC"}, {"not": {"line": "harmless"}}]}]},
            {"id": "figures", "trigger": [{"line": "ENOSPC"}, {"finding": "nan-loss"}]}])";
        CHECK_EQUAL(candidates(rules, {}), Ids{"figures"});
        CHECK_EQUAL(candidates(rules, {{CluePlace::Exception, "disk quota exceeded"}}), Ids{"either", "figures"});
        CHECK_EQUAL(candidates(rules, {{CluePlace::Line, "no space"}}), Ids{"figures"});
        CHECK_EQUAL(candidates(rules, {{CluePlace::Line, "enospc"}}), Ids{"either", "unless", "figures"});
        CHECK_EQUAL(candidates(rules, {{CluePlace::Exception, "no space"}, {CluePlace::Frame, "serialization.py"}}),
                    Ids{"either", "both", "figures"});
    }

    void theIndexRefusesAnIdThatStandsTwice() {
        CHECK_HAS(errorOf([] { candidates(R"([{"id": "a"}, {"id": "a"}])", {}); }), "`a` stands twice");
    }

    void aFailureLoadsFewOfTheRules() {
        const Haystack error({"OSError: [Errno 28] No space left on device"});
        const Haystack nothing;
        const KnowledgeBase base;
        const std::vector<const Rule*> rules =
            base.rulesFor({.exceptions = error, .frames = nothing, .lines = nothing});
        QVERIFY(std::ranges::count(rules, "disk-full", &Rule::cause) > 0);
        QVERIFY(rules.size() < base.allRules().size() / 4);
    }

    void releasedFixesKeepTheirIds() {
        std::set<std::string> offered;
        for (const std::vector<const Rule*>& rules : {KnowledgeBase().allRules(), allBuiltInRemedies()})
            for (const Rule* rule : rules)
                for (const FixRule& fix : rule->fixes)
                    offered.insert(fix.fix.id);
        const std::string released = readWholeFile(sourcePath("tests/knowledge/released-fixes.txt"));
        Ids lost;
        for (const std::string_view line : split(released, '\n'))
            if (!line.empty() && !line.starts_with('#') && !contains(line, " retired: ") &&
                !offered.contains(std::string(line)))
                lost.emplace_back(line);
        CHECK_EQUAL(lost, Ids());
    }

    void aGradeBelongsToAPairAndNotToASharedFix() {
        Ids graded;
        for (const IndexEntry& entry : Index::read(builtInIndexBytes()).entries)
            if (entry.table == "fixes" && json::parse(entry.json).contains("proof"))
                graded.emplace_back(entry.id);
        CHECK_EQUAL(graded, Ids());
    }

    void onlyTheProvingGroundGrantsReproduced() {
        const json record = json::parse(readWholeFile(sourcePath("resources/" + std::string(reproductionsFile))));
        std::set<std::pair<std::string, std::string>> granted;
        for (const auto& [rule, fixes] : record.at("reproduced").items()) {
            for (const auto& [fix, runs] : fixes.items()) {
                granted.emplace(rule, fix);
                for (const json& run : runs) {
                    const std::string kept = "tests/data/proving/" + run.at("fault").get<std::string>();
                    const json wanted = json::parse(readWholeFile(sourcePath(kept + "/expect.json")));
                    CHECK_EQUAL(wanted.at("first_fix").get<std::string>(), fix);
                    if (startsWithAny(rule, {"gpu-", "device-", "driver-"}))
                        QVERIFY2(!contains(run.at("failed").get<std::string>(), "CPU"), rule.c_str());
                }
            }
        }
        std::vector<const Rule*> rules = KnowledgeBase().allRules();
        std::ranges::copy(allBuiltInRemedies(), std::back_inserter(rules));
        std::set<std::pair<std::string, std::string>> graded;
        for (const Rule* rule : rules) {
            for (const FixRule& each : rule->fixes) {
                if (each.fix.proof != Proof::Reproduced)
                    continue;
                graded.emplace(rule->id, each.fix.id);
                CHECK_HAS(each.fix.sources.at(0).title, "(Python 3.");
            }
        }
        QVERIFY(!graded.empty());
        CHECK_EQUAL(json(graded), json(granted));
    }

    void aTeamsRuleInheritsNoReproduction() {
        const json rule =
            teamRule(R"({"id": "batch-size-one/batch-norm", "fixes": ["drop-the-last-batch-when-training"]})");
        const std::string claim = R"({"reproduced": {"batch-size-one/batch-norm": {"drop-the-last-batch-when-training":
            [{"fault": "ours", "failed": "torch 2", "passed": "torch 2"}]}}})";
        const KnowledgeBase base = withTeamFile(json::array({rule}), claim);
        CHECK_EQUAL(nameOf(base.allRules().front()->fixes.at(0).fix.proof), "suggested");
    }

    void builtInWordingsAreShortEnoughToRead() {
        constexpr std::size_t longest = 200; // In bytes, which leaves room for other scripts than Latin.
        std::vector<std::string> wordings;
        std::set<std::string> files;
        for (const IndexEntry& entry : Index::read(builtInIndexBytes()).entries)
            files.emplace(entry.file);
        for (const std::string& file : files)
            collectWordings(json::parse(readWholeFile(sourcePath("resources/" + file))), false, wordings);
        QVERIFY(wordings.size() > 1000);
        std::erase_if(wordings, [](const std::string& wording) { return wording.size() <= longest; });
        CHECK_EQUAL(wordings, std::vector<std::string>());
    }

    void aListOfWordingsMatchesAsAnyOneOfThem() {
        const KnowledgeBase base = withTeamFile(
            json::array({teamRule(
                R"({"trigger": [{"exception": ["(?i)no space", "Quota on <<volume>>"], "type": ["OSError", "IOError"]}]})")}),
            R"({"terms": {"volume": ["scratch", "home"]}})");
        const Pattern& pattern = base.allRules().front()->trigger.at(0).pattern;
        QVERIFY(pattern.foundIn("OSError: NO SPACE left"));
        QVERIFY(pattern.foundIn("IOError: Quota on home"));
        QVERIFY(!pattern.foundIn("IOError: quota on home"));
        QVERIFY(!pattern.foundIn("ValueError: Quota on scratch"));
        QVERIFY(!pattern.foundIn("OSError: home"));
    }

    void cluesHideNoMatch() {
        for (const auto& [expression, text] : Texts{{"size{1|full}", "full}"}, {"full(?i)*", "ful"}})
            CHECK_EQUAL(Haystack({text}).find(Pattern(expression)).size(), 1U);
    }

    void termsThatHoldEachOtherCannotFillTheMemory() {
        json terms;
        for (int i = 10; i < 50; ++i)
            terms[std::to_string(i)] = std::vector(2, "<<" + std::to_string(i + 1) + ">>");
        const KnowledgeBase base = withTeamFile(json::array({teamRule(R"({"trigger": [{"line": "<<10>>"}]})")}),
                                                json{{"terms", terms}}.dump());
        CHECK_HAS(base.problems.at(0), "team.json: terms");
    }

    void aTeamsFixIsKnownByItsIdOrElseByItsTitle() {
        const KnowledgeBase base =
            withTeamFile(json::array({teamRule(R"({"fixes": ["tidy",
                {"use": "tidy", "title": "Reworded"}, {"id": "ask-ops", "title": "Ask", "how": "h"},
                {"use": "resume-from-the-last-checkpoint", "how": "Use our script."}]})")}),
                         R"({"fixes": {"tidy": {"title": "Tidy /scratch", "how": "h", "proof": "suggested"}}})");
        CHECK_EQUAL(base.problems, Ids());
        const std::vector<FixRule>& fixes = base.allRules().front()->fixes;
        Ids ids;
        std::ranges::transform(fixes, std::back_inserter(ids), [](const FixRule& fix) { return fix.fix.id; });
        CHECK_EQUAL(ids, Ids{"tidy-scratch", "tidy-scratch", "ask-ops", "resume-from-the-last-checkpoint"});
        CHECK_EQUAL(fixes.back().fix.how, "Use our script.");
    }

    void aTeamsRuleReplacesTheBuiltInOneOfItsId() {
        const std::vector<const Rule*> builtIn = KnowledgeBase().allRules();
        const KnowledgeBase base = withTeamFile(json::array({teamRule(json{{"id", builtIn.back()->id}}.dump())}));
        CHECK_EQUAL(base.allRules().size(), builtIn.size());
        CHECK_EQUAL(base.allRules().front()->file, "team.json");
    }

    void aBrokenRuleIsNamedAndTheOthersLoad_data() {
        QTest::addColumn<QString>("fields");
        QTest::addColumn<QString>("problem");
        QTest::newRow("pattern") << R"({"trigger": [{"line": ["a", "[z-a]"]}]})"
                                 << "trigger.0.line: invalid character class";
        QTest::newRow("no wording") << R"({"trigger": [{"line": []}]})" << "trigger.0.line: needs at least one wording";
        QTest::newRow("range") << R"({"requires": [{"package": "torch", "version": "new"}]})"
                               << "requires.0.version: must be a range";
        QTest::newRow("name") << R"({"fixes": ["absent"]})" << "fixes.0: no `fixes` table has `absent`";
        QTest::newRow("grade") << R"({"fixes": [{"title": "t", "how": "h", "proof": "reproduced"}]})"
                               << "fixes.0.proof: only runsleuth's proving ground grants `reproduced`";
        QTest::newRow("cost") << R"({"fixes": [{"title": "t", "how": "h", "kind": "workaround"}]})"
                              << "fixes.0.cost: a workaround must say what it costs";
    }
    void aBrokenRuleIsNamedAndTheOthersLoad() {
        QFETCH(const QString, fields);
        QFETCH(const QString, problem);
        const KnowledgeBase base =
            withTeamFile(json::array({teamRule(fields.toStdString()), teamRule(R"({"id": "disk-full/good"})")}));
        CHECK_EQUAL(base.allRules().front()->id, "disk-full/good");
        CHECK_HAS(base.problems.at(0), "team.json: rule disk-full/ours." + problem.toStdString());
    }
};

QTEST_GUILESS_MAIN(KnowledgeTest)
#include "tst_knowledge.moc"
