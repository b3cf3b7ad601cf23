#include "core/assistant/chat.h"

#include "core/base/phrases.h"
#include "core/base/strings.h"
#include "core/patterns/pattern.h"
#include "core/platform/http.h"
#include "core/report/documents.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace runsleuth {

namespace {

enum HttpStatus : std::uint16_t {
    Ok = 200,
    BadRequest = 400,
    Unauthorized = 401,
    Forbidden = 403,
    NotFound = 404,
    TooLarge = 413,
    Unprocessable = 422,
    TooManyRequests = 429,
};

constexpr std::size_t longestReason = 300;
constexpr std::string_view moreContext = "Give the model a context of 8,192 tokens or more, or send a smaller brief";

std::string bodyOf(const Endpoint& endpoint, const Question& question, bool withSchema) {
    // No temperature and no limit of tokens, since servers disagree on their names and ranges.
    Document body{{"model", endpoint.model},
                  {"messages",
                   {{{"role", "system"}, {"content", question.instructions}},
                    {{"role", "user"}, {"content", question.brief.text}}}},
                  {"stream", false}};
    if (withSchema)
        body["response_format"] = {
            {"type", "json_schema"},
            {"json_schema", {{"name", "opinion"}, {"strict", true}, {"schema", Document::parse(answerSchema())}}}};
    return textOf(body, true);
}

std::string textAt(const Document& document, const char* pointer) {
    const Document::json_pointer place(pointer);
    return document.contains(place) && document[place].is_string() ? document[place].get<std::string>() : "";
}

/// In the server's own words.
std::string reasonIn(const HttpResponse& response) {
    const Document body = Document::parse(response.body, nullptr, false);
    for (const char* place : {"/error/message", "/error", "/message", "/detail"})
        if (const std::string reason = textAt(body, place); !reason.empty())
            return shorten(collapseSpaces(reason), longestReason);
    return shorten(collapseSpaces(response.body), longestReason);
}

bool speaksOfContext(const HttpResponse& response) {
    static const Pattern context(
        R"((?i)context[ _](?:length|size|window)|maximum (?:context|model) len|(?:prompt|input) is too long|too many tokens)");
    return response.status == TooLarge || context.foundIn(response.body);
}

bool refusesSchema(const HttpResponse& response) {
    static const Pattern schema("(?i)response.format|schema|grammar|structured output");
    return (response.status == BadRequest || response.status == Unprocessable) && schema.foundIn(response.body);
}

std::string troubleIn(const HttpResponse& response, bool hadKey) {
    if (!response.redirect.empty())
        return fmt::format("it redirects to {}, where nothing was sent. If you trust that address, give it as the URL",
                           shorten(response.redirect, longestReason));
    if (response.status == Unauthorized || response.status == Forbidden)
        return fmt::format("{} {}", hadKey ? "it refused the key in" : "it wants a key. Put one in", keyVariable);
    if (response.status == TooManyRequests)
        return "its rate limit or your quota is reached. Ask again " +
               (response.retryAfter.count() > 0 ? "in " + counted(response.retryAfter.count(), "second") : "later");
    if (speaksOfContext(response))
        return fmt::format("the model's context is too small for the brief. {}", moreContext);
    if (response.status == NotFound)
        return "it has no such model, or no such address. The URL usually ends in /v1";
    return "it gave no answer";
}

std::string contentOf(const HttpResponse& response, bool hadKey) {
    const Document body = Document::parse(response.body, nullptr, false);
    const bool hasAnswer = response.status == Ok && body.contains("choices");
    if (!hasAnswer && (response.status != Ok || body.contains("error"))) {
        const std::string reason = reasonIn(response);
        throw Error(fmt::format("{} (HTTP {}{}{})", troubleIn(response, hadKey), response.status,
                                reason.empty() ? "" : ": ", reason));
    }
    if (!hasAnswer)
        throw Error("the answer is malformed: it is no chat completion. It starts: " + reasonIn(response));
    if (textAt(body, "/choices/0/finish_reason") == "length")
        throw Error(fmt::format(
            "the answer was cut off, since the model's context or its limit of tokens is too small. {}", moreContext));
    if (const std::string refusal = textAt(body, "/choices/0/message/refusal"); !refusal.empty())
        throw Error("the model declined: " + shorten(collapseSpaces(refusal), longestReason));
    return textAt(body, "/choices/0/message/content");
}

} // namespace

std::string answerOfServer(const Endpoint& endpoint, const Question& question, const Task& task) {
    const std::string key = keyOfUser();
    HttpRequest request{.url = completionsUrlOf(endpoint),
                        .headers = {"Content-Type: application/json"},
                        .proxy = endpoint.proxy,
                        .longestAnswer = longestAnswer};
    if (!key.empty())
        request.headers.push_back("Authorization: Bearer " + key);
    const auto send = [&](bool withSchema) {
        request.body = bodyOf(endpoint, question, withSchema);
        HttpResponse response = post(request, task);
        // Servers quote a key that they refuse. Local ones are given a word such as `none`, which is no secret.
        constexpr std::size_t shortestKey = 8;
        if (key.size() >= shortestKey)
            for (std::string* text : {&response.body, &response.redirect})
                *text = replaceAll(*text, key, "<key>");
        return response;
    };
    const HttpResponse response = send(true);
    return contentOf(refusesSchema(response) ? send(false) : response, !key.empty());
}

} // namespace runsleuth
