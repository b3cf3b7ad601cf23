#include "core/ingest/project/origins.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/patterns/pattern.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace runsleuth {

namespace {

using Statement = PythonFile::Statement;
using Scope = PythonFile::Scope;

/// A few steps back, a value is made from nearly every setting.
constexpr int mostSteps = 5;
constexpr std::size_t mostOrigins = 12;
/// Each looks through a whole file.
constexpr std::size_t mostLookUps = 60;

/// An expression that gives a name its value.
struct Binding {
    CodePoint at;
    std::string expression;
    bool isWhole = true; ///< False where the name is an item of it, or is changed by it.
};
using Bindings = std::vector<Binding>;

/// The name and the expression of `name=value`, `name: type = value` or `name`.
std::pair<std::string_view, std::string_view> nameAndValue(std::string_view argument) {
    static const Pattern named(R"(^(\w+)(?: ?:[^=]*)?(?: ?= ?([^=].*))?$)");
    const auto parts = named.groups(argument);
    return parts.empty() ? std::pair<std::string_view, std::string_view>() : std::pair(parts[1], parts[2]);
}

std::optional<Binding> bindingIn(const CodePoint& at, const std::string& name) {
    static const Pattern assignment(R"(^([\w., ()]+?)(?: ?: [^=]+?)? ?([-+*/%|&]*)= ?([^=].*)$)");
    static const Pattern loop(R"(^(?:async )?for ([\w., ()]+?) in ()(.+):$)");
    const std::string& code = at.statement->code;
    if (!contains(code, name))
        return std::nullopt;
    const bool isLoop = startsWithAny(code, {"for ", "async for "});
    const auto parts = (isLoop ? loop : assignment).groups(code);
    // The brackets of `f(a, b=1)` are open at its equals sign.
    if (parts.empty() || std::ranges::count(parts[1], '(') != std::ranges::count(parts[1], ')'))
        return std::nullopt;
    const std::vector<std::string> targets = valuesReadIn(parts[1]);
    if (std::ranges::count(targets, name) == 0)
        return std::nullopt;
    return Binding{
        .at = at, .expression = std::string(parts[3]), .isWhole = !isLoop && targets.size() == 1 && parts[2].empty()};
}

template <typename Where>
Bindings assignmentsTo(const std::string& name, const CodePoint& from, Where isLookedAt) {
    Bindings bindings;
    for (const Statement& statement : from.file->statements)
        if (isLookedAt(statement))
            if (auto binding = bindingIn({.file = from.file, .path = from.path, .statement = &statement}, name))
                bindings.push_back(std::move(*binding));
    return bindings;
}

class Tracer {
public:
    explicit Tracer(std::span<const CodePoint> stack) : m_stack(stack) {}

    std::vector<ValueOrigin> origins() && {
        for (const std::string& value : valuesReadIn(m_stack.back().statement->code)) {
            m_name = value;
            follow(value, m_stack.back(), true, 0);
        }
        std::ranges::stable_partition(m_origins, &ValueOrigin::isDirect);
        m_origins.resize(std::min(m_origins.size(), mostOrigins));
        return std::move(m_origins);
    }

private:
    void note(ValueOrigin origin) {
        origin.name = m_name;
        const auto known = std::ranges::find(m_origins, origin.setting, &ValueOrigin::setting);
        if (known == m_origins.end())
            m_origins.push_back(std::move(origin));
        else if (origin.isDirect && !known->isDirect)
            *known = std::move(origin);
    }

    void follow(const std::string& value, const CodePoint& at, bool isDirect, int steps) {
        if (std::string setting = settingReadAs(value); !setting.empty()) {
            note({.setting = std::move(setting), .isDirect = isDirect});
            return;
        }
        // Of `x.shape`, it is `x` that is assigned.
        const std::string name = value.substr(0, value.find('.', value.starts_with("self.") ? 5 : 0));
        if (steps == mostSteps || m_seen.size() == mostLookUps || !m_seen.emplace(at.statement, name).second)
            return;
        const Bindings bindings = bindingsOf(name, at);
        for (const Binding& binding : std::views::reverse(bindings)) {
            const bool isIt = bindings.size() == 1 && binding.isWhole && name == value;
            const Value literal = Value::parse(replaceAll(binding.expression, "_", ""));
            if (literal.kind == Value::Kind::Number && isIt)
                note({.setting = std::string(afterLast(name, '.')),
                      .constant = literal,
                      .file = binding.at.path,
                      .line = binding.at.statement->firstLine,
                      .isDirect = isDirect});
            const std::vector<std::string> values = valuesReadIn(binding.expression);
            for (const std::string& next : values)
                follow(next, binding.at, isDirect && isIt && values.size() == 1 && isOnlyAName(binding.expression),
                       steps + 1);
        }
    }

    static bool isOnlyAName(std::string_view expression) {
        static const Pattern name(R"([\w.]+(?:\[["']\w+["']\][\w.]*)*)");
        return name.matchesAll(expression);
    }

    [[nodiscard]] Bindings bindingsOf(const std::string& name, const CodePoint& at) const {
        const std::vector<Scope>& scopes = at.file->scopes;
        const std::size_t scope = at.statement->scope;
        if (name.starts_with("self."))
            return assignmentsTo(name, at, [&](const Statement& each) {
                return each.scope != 0 && scopes[each.scope].parent == scopes[scope].parent && &each != at.statement;
            });
        // In a loop, what is assigned further down comes before the next round.
        Bindings bindings = assignmentsTo(
            name, at, [&](const Statement& each) { return each.scope == scope && &each != at.statement; });
        const auto isLater = [&](const Binding& each) { return each.at.statement > at.statement; };
        if (std::erase_if(bindings, isLater) > 0)
            for (Binding& binding : bindings)
                binding.isWhole = false;
        if (scope == 0)
            return bindings;
        if (std::optional<Binding> argument = argumentFor(name, at))
            bindings.insert(bindings.begin(), std::move(*argument));
        return bindings.empty() ? assignmentsTo(name, at, [](const Statement& each) { return each.scope == 0; })
                                : bindings;
    }

    /// The frame that called the function, or else its only call in the files of the stack.
    [[nodiscard]] std::optional<CodePoint> callOf(std::string_view callee, const CodePoint& inside) const {
        const auto calls = [&](const Statement& each) {
            return !startsWithAny(each.code, {"def ", "async def ", "class "}) && argumentsOf(callee, each.code);
        };
        for (std::size_t i = 1; i < m_stack.size(); ++i)
            if (m_stack[i].file == inside.file && m_stack[i].statement->scope == inside.statement->scope &&
                calls(*m_stack[i - 1].statement))
                return m_stack[i - 1];
        std::vector<CodePoint> found;
        std::set<const PythonFile*> files;
        for (const CodePoint& frame : m_stack)
            if (files.insert(frame.file).second)
                for (const Statement& statement : frame.file->statements | std::views::filter(calls))
                    found.push_back({.file = frame.file, .path = frame.path, .statement = &statement});
        return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
    }

    /// Nothing where the name is no parameter. Its expression is empty where the call is not known.
    [[nodiscard]] std::optional<Binding> argumentFor(const std::string& name, const CodePoint& at) const {
        const Scope& function = at.file->scopes[at.statement->scope];
        const Scope& outer = at.file->scopes[function.parent];
        const CodePoint definition{
            .file = at.file, .path = at.path, .statement = &at.file->statements[function.definition]};
        const std::string_view own = afterLast(function.name, '.');
        auto parameters = argumentsOf(own, definition.statement->code).value_or(std::vector<std::string>());
        if (!parameters.empty() && isOneOf(parameters.front(), {"self", "cls"}))
            parameters.erase(parameters.begin());
        const auto nameOf = [](const std::string& each) { return nameAndValue(each).first; };
        const auto parameter = std::ranges::find(parameters, name, nameOf);
        if (function.isClass || parameter == parameters.end())
            return std::nullopt;

        const std::string_view callee = own == "__init__" ? afterLast(outer.name, '.') : own;
        const std::optional<CodePoint> call = callOf(callee, at);
        if (!call)
            return Binding{.at = definition};
        const auto position =
            std::ranges::any_of(parameters.begin(), parameter, [](const std::string& each) { return each[0] == '*'; })
                ? -1
                : parameter - parameters.begin();
        std::ptrdiff_t index = 0;
        for (const std::string& argument :
             argumentsOf(callee, call->statement->code).value_or(std::vector<std::string>())) {
            const auto [keyword, value] = nameAndValue(argument);
            if (argument.starts_with('*'))
                return Binding{.at = definition};
            if (value.empty() ? index++ == position : keyword == name)
                return Binding{.at = *call, .expression = value.empty() ? argument : std::string(value)};
        }
        return Binding{.at = definition, .expression = std::string(nameAndValue(*parameter).second)};
    }

    std::span<const CodePoint> m_stack;
    std::string m_name; ///< The one on the frame's line that is being followed.
    std::set<std::pair<const Statement*, std::string>> m_seen;
    std::vector<ValueOrigin> m_origins;
};

} // namespace

std::vector<ValueOrigin> originsAt(std::span<const CodePoint> stack) {
    return Tracer(stack).origins();
}

} // namespace runsleuth
