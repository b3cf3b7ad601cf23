#include "core/assistant/endpoint.h"

#include "core/base/paths.h"
#include "core/base/strings.h"
#include "core/patterns/pattern.h"
#include "core/platform/folders.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

/// The scheme and host, the path, and the query. With no `@` or `\` in it, the host is the one that a reader sees.
const Pattern& urlPattern() {
    static const Pattern url(R"(^((?i:https?)://[^\s/?#@\\]+)(/[^\s?#]*)?(\?[^\s#]*)?$)");
    return url;
}

bool isOnThisMachine(std::string_view url) {
    static const Pattern loopback(R"((?i)^\w+://(?:localhost|127(?:\.\d+){3}|\[::1\])(?:[:/?]|$))");
    return loopback.foundIn(url);
}

} // namespace

std::string faultOf(const Endpoint& endpoint) {
    if (!trim(endpoint.command).empty())
        return {};
    if (endpoint.url.empty())
        return "no model is set up: give a server's URL and a model's name, or a command";
    if (!urlPattern().foundIn(endpoint.url))
        return fmt::format("the URL must be like http://localhost:8080/v1, with no user name or password in it; a key "
                           "goes in {}",
                           keyVariable);
    if (trim(endpoint.model).empty())
        return "the server needs a model's name";
    if (std::ranges::any_of(keyOfUser(), [](char c) { return c < ' ' || c > '~'; }))
        return fmt::format("{} holds a line break or another character that no key has", keyVariable);
    return {};
}

std::string completionsUrlOf(const Endpoint& endpoint) {
    constexpr std::string_view completions = "/chat/completions";
    const std::vector<std::string_view> parts = urlPattern().groups(endpoint.url);
    if (parts.empty())
        return {};
    std::string_view path = parts[2];
    while (path.ends_with('/'))
        path.remove_suffix(1);
    return fmt::format("{}{}{}{}", parts[1], path.empty() ? "/v1" : path,
                       path.ends_with(completions) ? "" : completions, parts[3]);
}

std::string destinationOf(const Endpoint& endpoint) {
    if (!trim(endpoint.command).empty())
        return "It goes to the standard input of this command: " + endpoint.command;
    const bool isExposed =
        lower(endpoint.url).starts_with("http:") && (!isOnThisMachine(endpoint.url) || !endpoint.proxy.empty());
    return fmt::format("It goes to {}{}, for {}, {}{}.", completionsUrlOf(endpoint),
                       endpoint.proxy.empty() ? "" : " through the proxy", endpoint.model,
                       keyOfUser().empty() ? "with no key" : fmt::format("with the key in {}", keyVariable),
                       isExposed ? ", and is not encrypted" : "");
}

std::string labelOf(const Endpoint& endpoint) {
    if (!trim(endpoint.model).empty())
        return std::string(trim(endpoint.model));
    // Past any `NAME=value`.
    static const Pattern program(
        R"re(^\s*(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*\s+)*(?:'([^']+)'|"([^"]+)"|([^\s=]+))(?:\s|$))re");
    const std::vector<std::string_view> parts = program.groups(endpoint.command);
    return parts.empty() ? "a command" : std::string(baseName(fmt::format("{}{}{}", parts[1], parts[2], parts[3])));
}

std::string keyOfUser() {
    return std::string(trim(environmentVariable(keyVariable)));
}

} // namespace runsleuth
