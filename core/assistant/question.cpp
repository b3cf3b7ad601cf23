#include "core/assistant/question.h"

#include "core/base/errors.h"
#include "core/base/hash.h"
#include "core/base/numbers.h"
#include "core/base/strings.h"
#include "core/io/json.h"
#include "core/knowledge/knowledge_base.h"
#include "core/report/page.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <ranges>

namespace runsleuth {

namespace {

// In characters. A model that no schema binds is given some slack, and then cut.
constexpr std::size_t longestName = 200;
constexpr std::size_t longestCitation = 400;
constexpr std::size_t longestProse = 800;
constexpr std::size_t mostItems = 4;
constexpr std::size_t slack = 4;
/// Each opening brace costs a search for its end, so text that is all braces has to be given up on.
constexpr int mostOpenings = 2'000;
constexpr std::size_t longestExcerpt = 200;
constexpr std::size_t digitsOfId = 8;

std::vector<std::string> causeNames() {
    const auto names = std::views::keys(causes());
    return {names.begin(), names.end()};
}

/// The length of the braces at the start of the text, with all between them; 0 where they do not close.
std::size_t lengthOfObject(std::string_view text) {
    constexpr int deepest = 32;
    int depth = 0;
    bool inString = false;
    for (std::size_t at = 0; at < text.size() && depth < deepest; ++at) {
        const char c = text[at];
        if (inString && c == '\\')
            ++at;
        else if (c == '"')
            inString = !inString;
        else if (!inString && (c == '{' || c == '['))
            ++depth;
        else if (!inString && (c == '}' || c == ']') && --depth == 0)
            return at + 1;
    }
    return 0;
}

std::optional<Json> asAnswer(std::string_view text) {
    try {
        Json object = parseLenientJson(text);
        const auto has = [&](const char* field) { return object.contains(field) && object[field].is_string(); };
        return has("cause") && has("summary") ? std::optional(std::move(object)) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// Models think aloud before they answer, and may try the form out.
std::optional<Json> lastAnswerIn(std::string_view text) {
    std::optional<Json> last;
    int openings = 0;
    for (std::size_t at = text.find('{'); at != std::string_view::npos && ++openings <= mostOpenings;) {
        const std::size_t length = lengthOfObject(text.substr(at));
        std::optional<Json> answer = length == 0 ? std::nullopt : asAnswer(text.substr(at, length));
        at = text.find('{', at + (answer ? length : 1));
        if (answer)
            last = std::move(answer);
    }
    return last;
}

std::string textIn(const Json& object, const char* field, std::size_t longest) {
    const bool isText = object.contains(field) && object[field].is_string();
    return isText ? shorten(printable(trim(object[field].get_ref<const std::string&>())), slack * longest) : "";
}

std::int64_t lineIn(const Json& citation) {
    const Json line = citation.contains("line") ? citation["line"] : Json();
    const auto number =
        line.is_number() ? wholeNumber(line.get<double>()) : parseInteger(textIn(citation, "line", longestName));
    return std::clamp<std::int64_t>(number.value_or(0), 0, std::numeric_limits<std::int32_t>::max());
}

std::vector<Json> objectsIn(const Json& answer, const char* field) {
    const Json list = answer.value(field, Json());
    if (list.is_null())
        return {};
    if (!list.is_array() || !std::ranges::all_of(list, &Json::is_object))
        throw Error(fmt::format("the answer is malformed: its `{}` is no list of objects", field));
    auto objects = list.get<std::vector<Json>>();
    objects.resize(std::min(objects.size(), slack * mostItems));
    return objects;
}

} // namespace

Question questionAbout(AssistantBrief brief) {
    constexpr std::string_view instructions =
        R"(You are an expert in machine-learning training. From the brief below, say why the run failed or went wrong, and
what change makes it run. Look for the first fault, not its fallout. The brief ends with a program's verdict, which may
be wrong: judge for yourself, and say so where the evidence is thin.

Answer with one JSON object and nothing else:
{{"cause": NAME, "summary": TEXT, "evidence": [{{"file": TEXT, "line": NUMBER, "text": TEXT}}], "fixes": [{{"title": TEXT, "how": TEXT}}]}}

- summary: two sentences at most.
- evidence: up to {0} lines of the brief, copied exactly, each with its own file and line number.
- fixes: up to {0}, the likeliest first, and none that the run uses already. Write a setting as `name=value`, in the
  spelling of the run's own framework, and a version as `package==1.2.3`.
- cause: one of {1}.
)";
    return {.instructions = fmt::format(instructions, mostItems, join(causeNames(), ", ")), .brief = std::move(brief)};
}

std::string answerSchema() {
    // In order, since a model that is bound by it writes the fields so, and should quote before it concludes.
    using Schema = nlohmann::ordered_json;
    const auto text = [](std::size_t longest) { return Schema{{"type", "string"}, {"maxLength", longest}}; };
    const auto object = [](const Schema& fields) {
        Schema names = Schema::array();
        for (const auto& field : fields.items())
            names.push_back(field.key());
        return Schema{{"type", "object"}, {"properties", fields}, {"required", names}, {"additionalProperties", false}};
    };
    const auto listOf = [&](const Schema& fields) {
        return Schema{{"type", "array"}, {"items", object(fields)}, {"maxItems", mostItems}};
    };
    return object({{"evidence", listOf({{"file", text(longestName)},
                                        {"line", {{"type", "integer"}}},
                                        {"text", text(longestCitation)}})},
                   {"summary", text(longestProse)},
                   {"cause", {{"type", "string"}, {"enum", causeNames()}}},
                   {"fixes", listOf({{"title", text(longestName)}, {"how", text(longestProse)}})}})
        .dump();
}

Opinion opinionIn(std::string_view answer) {
    if (trim(answer).empty())
        throw Error("the answer is empty");
    const std::optional<Json> object = lastAnswerIn(answer);
    if (!object)
        throw Error(
            "the answer is malformed: it holds no whole JSON object with a `cause` and a `summary`. It starts: " +
            shorten(collapseSpaces(answer), longestExcerpt));
    Opinion opinion{.cause = textIn(*object, "cause", longestName),
                    .summary = textIn(*object, "summary", longestProse)};
    if (const std::string name = join(nameWords(opinion.cause), "-"); causes().contains(name)) {
        opinion.cause = name;
    } else {
        opinion.summary = (opinion.cause.empty() ? "" : opinion.cause + ": ") + opinion.summary;
        opinion.cause = "unknown";
    }
    for (const Json& each : objectsIn(*object, "evidence"))
        opinion.evidence.push_back({.file = textIn(each, "file", longestName),
                                    .line = lineIn(each),
                                    .text = textIn(each, "text", longestCitation)});
    for (const Json& each : objectsIn(*object, "fixes")) {
        OpinionFix fix{.title = collapseSpaces(textIn(each, "title", longestName)),
                       .how = textIn(each, "how", longestProse)};
        if (fix.title.empty())
            fix.title = shorten(firstLine(fix.how), longestName);
        fix.id = "opinion-" + hexHashOf(fix.title + "\n" + fix.how).substr(0, digitsOfId);
        if (!fix.title.empty() && std::ranges::count(opinion.fixes, fix.id, &OpinionFix::id) == 0)
            opinion.fixes.push_back(std::move(fix));
    }
    return opinion;
}

} // namespace runsleuth
