#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Reading Python as text, as far as it takes to colour it and to follow a name. Any text gives some answer.
namespace runsleuth {

struct PythonToken {
    enum class Kind : std::uint8_t { Name, Keyword, Number, String, Comment, Sign, LineEnd };

    Kind kind = Kind::Sign;
    std::string_view text; ///< A part of what was given.
};
/// All but the spaces and the backslashes that join lines.
std::vector<PythonToken> pythonTokensOf(std::string_view text);

/// The values that an expression reads, such as `x` and `self.cfg.lr`; `cfg["lr"]` and `cfg.get("lr")` give `cfg.lr`.
/// Not among them are what it calls or assigns to, and the names of arguments.
std::vector<std::string> valuesReadIn(std::string_view code);
/// `model.dim` for `self.cfg.model.dim`. Empty for a value that is not read from something which holds settings.
std::string settingReadAs(std::string_view value);
/// What is between the brackets of the first call or definition of that name, cut at its commas.
std::optional<std::vector<std::string>> argumentsOf(std::string_view name, std::string_view code);

/// A file's statements, and the functions and classes that they are in.
class PythonFile {
public:
    struct Statement {
        int firstLine = 0;
        int lastLine = 0;
        std::string code;      ///< On one line, without comments.
        std::size_t scope = 0; ///< A definition is in the scope around the one that it opens.
    };
    struct Scope {
        std::string name; ///< With those of the scopes around it, as in `Net.forward`. Empty for the top level.
        bool isClass = false;
        std::size_t parent = 0;
        std::size_t definition = 0; ///< Its statement.
        int firstLine = 1;
        int lastLine = 0;
    };

    explicit PythonFile(std::string_view text);

    /// Null for a line that is in none.
    [[nodiscard]] const Statement* statementAt(int line) const;
    /// The last of that name; null for none.
    [[nodiscard]] const Scope* scopeNamed(std::string_view name) const;

    std::vector<std::string> lines;
    std::vector<Statement> statements;
    std::vector<Scope> scopes; ///< The first is the top level.

private:
    void add(Statement statement, std::vector<std::pair<std::size_t, std::size_t>>& open);
};

} // namespace runsleuth
