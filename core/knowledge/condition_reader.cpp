#include "core/knowledge/condition_reader.h"

#include "core/base/strings.h"
#include "core/base/versions.h"
#include "core/index/wordings.h"
#include "core/model/findings.h"

#include <mutex>
#include <unordered_map>

namespace runsleuth {

namespace {

using Kind = Condition::Kind;

/// The rules of a family repeat their trigger, which is then compiled once. Like those rules, it is never freed.
Pattern builtInPattern(const std::string& expression) {
    static std::mutex mutex;
    static auto* const known = new std::unordered_map<std::string, Pattern>;
    const std::scoped_lock lock(mutex);
    return known->try_emplace(expression, expression).first->second;
}

/// The field that narrows a condition of this kind, if it has one.
std::string_view qualifierOf(Kind kind) {
    switch (kind) {
    case Kind::Exception:
        return "type";
    case Kind::Package:
        return "version";
    case Kind::Setting:
    case Kind::Relation:
    case Kind::Environment:
        return "is";
    default:
        return "why";
    }
}

Condition readCondition(const Field& field, Trust trust) {
    const auto* const name = std::ranges::find_if(conditionNames, [&](std::string_view key) { return field.has(key); });
    if (name == conditionNames.end())
        field.fail("must have one of " + join({conditionNames.begin(), conditionNames.end()}, ", "));
    Condition condition{.kind = static_cast<Kind>(name - conditionNames.begin()), .why = field["why"].optionalText()};
    field.allowOnly({*name, "why", qualifierOf(condition.kind)});

    const Field subject = field[*name];
    if (condition.kind == Kind::Not)
        condition.parts = {readCondition(subject, trust)};
    else if (condition.kind == Kind::Any || condition.kind == Kind::All)
        condition.parts = readConditions(subject, trust);
    else
        condition.pattern = readPattern(subject, trust);

    if (field.has("type"))
        condition.pattern = Pattern("^(?:" + readPattern(field["type"], trust).source() + R"()\b.*(?:)" +
                                    condition.pattern.source() + ")");
    if (field.has("version"))
        condition.value = readRange(field["version"]);
    if (field.has("is"))
        condition.value = readPattern(field["is"], trust);
    if (condition.kind == Kind::Finding && !isFindingName(subject.text()))
        subject.fail("`" + subject.text() + "` is no finding");
    return condition;
}

} // namespace

std::string readExpression(const Field& field) {
    if (field.isText() || field.isAbsent())
        return field.text();
    const std::vector<std::string> wordings = field.texts();
    if (wordings.empty())
        field.fail("needs at least one wording");
    return anyOfWordings(wordings);
}

Pattern readPattern(const Field& field, Trust trust) {
    if (trust == Trust::BuiltIn)
        return builtInPattern(readExpression(field));
    Pattern pattern(readExpression(field));
    if (trust == Trust::Unchecked && !pattern.error().empty())
        field.fail(pattern.error());
    return pattern;
}

Pattern readRange(const Field& field) {
    if (!isVersionRange(field.text()))
        field.fail("must be a range of versions, such as `>=2.1,<2.4`");
    return Pattern(field.text());
}

Conditions readConditions(const Field& field, Trust trust) {
    return field.list([&](const Field& item) { return readCondition(item, trust); });
}

} // namespace runsleuth
