#include "core/syntax/python.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/patterns/pattern.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

namespace runsleuth {

namespace {

using Kind = PythonToken::Kind;

bool isKeyword(std::string_view word) {
    return isOneOf(word, {"False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
                          "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
                          "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
                          "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});
}

bool isInName(char c) {
    return isWordChar(c) || static_cast<unsigned char>(c) >= 0x80;
}

std::size_t endOfString(std::string_view text, std::size_t open) {
    const bool isTriple = text.substr(open, 3) == std::string(3, text[open]);
    const std::string_view quote = text.substr(open, isTriple ? 3 : 1);
    for (std::size_t at = open + quote.size(); at < text.size(); at += text[at] == '\\' ? 2 : 1) {
        if (text.substr(at).starts_with(quote))
            return at + quote.size();
        if (text[at] == '\n' && !isTriple)
            return at;
    }
    return text.size();
}

PythonToken firstTokenOf(std::string_view text) {
    const auto token = [&](Kind kind, std::size_t length) { return PythonToken{kind, text.substr(0, length)}; };
    if (text[0] == '\n')
        return token(Kind::LineEnd, 1);
    if (text[0] == '#')
        return token(Kind::Comment, text.find('\n'));
    std::size_t end = 0;
    if (isDigit(text[0])) {
        while (isWordChar(charAt(text, end)) || charAt(text, end) == '.' ||
               (charAt(text, end) == '-' && (text[end - 1] == 'e' || text[end - 1] == 'E')))
            ++end;
        return token(Kind::Number, end);
    }
    while (isInName(charAt(text, end)))
        ++end;
    const std::string_view word = text.substr(0, end);
    if ((charAt(text, end) == '"' || charAt(text, end) == '\'') && word.size() <= 2 &&
        word.find_first_not_of("rRbBfFuU") == std::string_view::npos)
        return token(Kind::String, endOfString(text, end));
    if (end > 0)
        return token(isKeyword(word) ? Kind::Keyword : Kind::Name, end);
    return token(Kind::Sign, charAt(text, 1) == '=' && contains("=!<>+-*/%|&:", text.substr(0, 1)) ? 2 : 1);
}

int changeOfDepth(const PythonToken& token) {
    if (token.kind != Kind::Sign)
        return 0;
    return (isOneOf(token.text, {"(", "[", "{"}) ? 1 : 0) - (isOneOf(token.text, {")", "]", "}"}) ? 1 : 0);
}

/// The name in a string such as `"lr"`; empty for any other token.
std::string_view keyIn(std::string_view token) {
    static const Pattern key(R"(^["']([A-Za-z_][\w.]*)["']$)");
    const auto parts = key.groups(token);
    return parts.empty() ? std::string_view() : parts[1];
}

/// The value whose name starts at `at`, which is moved past it. Empty where that is only called or assigned to.
std::string takeValue(std::span<const PythonToken> tokens, std::size_t& at) {
    const auto ahead = [&](std::size_t count) { return at + count < tokens.size() ? tokens[at + count].text : ""; };
    std::string value(tokens[at++].text);
    for (;;) {
        if (ahead(0) == "." && ahead(1) == "get" && ahead(2) == "(" && !keyIn(ahead(3)).empty())
            return value.append(".").append(keyIn(ahead(3)));
        const bool isKey = ahead(0) == "[" && ahead(2) == "]" && !keyIn(ahead(1)).empty();
        if (!isKey && (ahead(0) != "." || !isInName(charAt(ahead(1), 0))))
            break;
        value.append(".").append(isKey ? keyIn(ahead(1)) : ahead(1));
        at += isKey ? 3 : 2;
    }
    if (ahead(0) == "=")
        return {};
    // `x.view()` reads `x`, and `self.layer()` reads `self.layer`.
    if (const std::size_t dot = value.rfind('.');
        ahead(0) == "(" && dot != std::string::npos && value.substr(0, dot) != "self")
        value.erase(dot);
    return value;
}

} // namespace

std::vector<PythonToken> pythonTokensOf(std::string_view text) {
    std::vector<PythonToken> tokens;
    while (!text.empty()) {
        if (text.starts_with("\\\n"))
            text.remove_prefix(2);
        else if (text[0] != '\n' && isSpace(text[0]))
            text.remove_prefix(1);
        else
            text.remove_prefix(tokens.emplace_back(firstTokenOf(text)).text.size());
    }
    return tokens;
}

std::vector<std::string> valuesReadIn(std::string_view code) {
    const std::vector<PythonToken> tokens = pythonTokensOf(code);
    std::vector<std::string> values;
    for (std::size_t at = 0; at < tokens.size();) {
        if (tokens[at].kind != Kind::Name || (at > 0 && tokens[at - 1].text == "."))
            ++at;
        else if (std::string value = takeValue(tokens, at); !value.empty() && std::ranges::count(values, value) == 0)
            values.push_back(std::move(value));
    }
    return values;
}

std::string settingReadAs(std::string_view value) {
    static const Pattern held(
        R"((?i)(?:^|\.)(?:\w*_)?(?:args?|cfgs?|conf|configs?|opts?|options|h?params|hps?|flags|settings)\.(.+)$)");
    const auto parts = held.groups(value);
    return parts.empty() ? std::string() : std::string(parts[1]);
}

std::optional<std::vector<std::string>> argumentsOf(std::string_view name, std::string_view code) {
    if (!contains(code, name))
        return std::nullopt;
    const std::vector<PythonToken> tokens = pythonTokensOf(code);
    const auto call = std::ranges::adjacent_find(
        tokens, [&](const PythonToken& a, const PythonToken& b) { return a.text == name && b.text == "("; });
    if (call == tokens.end())
        return std::nullopt;
    std::vector<std::string> arguments;
    std::string_view::const_iterator start = call[1].text.end();
    int depth = 0;
    for (const PythonToken& token : std::span(call + 1, tokens.end())) {
        depth += changeOfDepth(token);
        if (depth == 0 || (depth == 1 && token.text == ",")) {
            if (const std::string_view argument = trim({start, token.text.begin()}); !argument.empty())
                arguments.emplace_back(argument);
            start = token.text.end();
        }
        if (depth == 0)
            return arguments;
    }
    return std::nullopt;
}

PythonFile::PythonFile(std::string_view text) : scopes(1) {
    const std::string plain =
        replaceAll(replaceAll(text, "\r\n", "\n"), "\r", "\n") + (text.ends_with('\n') ? "" : "\n");
    for (const std::string_view line : split(plain, '\n'))
        lines.emplace_back(trimRight(line));
    lines.pop_back();
    scopes.front().lastLine = static_cast<int>(lines.size());

    std::vector<std::pair<std::size_t, std::size_t>> open; // Each scope, and the indent of its definition.
    Statement statement;
    int line = 1;
    int depth = 0;
    const char* position = plain.data();
    for (const PythonToken& token : pythonTokensOf(plain)) {
        const bool isApart = token.text.data() != position;
        line += static_cast<int>(std::count(position, token.text.data(), '\n'));
        const int startLine = line;
        line += static_cast<int>(std::ranges::count(token.text, '\n'));
        position = token.text.data() + token.text.size();
        depth = std::max(depth + changeOfDepth(token), 0);
        if (token.kind == Kind::LineEnd && depth == 0 && !statement.code.empty())
            add(std::exchange(statement, {}), open);
        if (token.kind == Kind::LineEnd || token.kind == Kind::Comment)
            continue;
        statement.firstLine = statement.code.empty() ? startLine : statement.firstLine;
        statement.lastLine = line;
        statement.code.append(isApart && !statement.code.empty() ? " " : "").append(token.text);
    }
}

void PythonFile::add(Statement statement, std::vector<std::pair<std::size_t, std::size_t>>& open) {
    static const Pattern definition(R"(^(?:async )?(def|class) ([^\s(:\[]{1,200}))");
    // Python itself allows no more.
    constexpr std::size_t deepest = 100;
    const std::string& line = lines.at(statement.firstLine - 1);
    const std::size_t indent = line.size() - trimLeft(line).size();
    while (!open.empty() && open.back().second >= indent)
        open.pop_back();
    for (const auto& [scope, ignored] : open)
        scopes[scope].lastLine = statement.lastLine;
    statement.scope = open.empty() ? 0 : open.back().first;
    if (const auto parts = definition.groups(statement.code); !parts.empty() && open.size() < deepest) {
        const std::string outer = scopes[statement.scope].name;
        open.emplace_back(scopes.size(), indent);
        scopes.push_back({.name = (outer.empty() ? "" : outer + ".") + std::string(parts[2]),
                          .isClass = parts[1] == "class",
                          .parent = statement.scope,
                          .definition = statements.size(),
                          .firstLine = statement.firstLine,
                          .lastLine = statement.lastLine});
    }
    statements.push_back(std::move(statement));
}

const PythonFile::Statement* PythonFile::statementAt(int line) const {
    const auto found = std::ranges::lower_bound(statements, line, {}, &Statement::lastLine);
    return found != statements.end() && found->firstLine <= line ? &*found : nullptr;
}

const PythonFile::Scope* PythonFile::scopeNamed(std::string_view name) const {
    for (const Scope& scope : std::views::reverse(scopes))
        if (scope.name == name)
            return &scope;
    return nullptr;
}

} // namespace runsleuth
