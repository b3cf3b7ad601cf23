#pragma once

#include "core/syntax/shell.h"

#include <map>
#include <set>

namespace runsleuth {

/// What a script's variables hold at one point of it, as far as that does not depend on which way it went.
class ShellVariables {
public:
    explicit ShellVariables(std::string_view script);

    /// Null where it is not known at that offset.
    [[nodiscard]] const ShellWord* valueOf(const std::string& name, std::size_t offset) const;
    /// `assignment` is `NAME=value` or `NAME+=value`.
    void assign(const ShellWord& assignment);
    void markExported(const std::string& name) { m_exported.insert(name); }
    void forget(const std::string& name) { m_assignments.erase(name); }
    void forgetAll() { m_assignments.clear(); }
    [[nodiscard]] std::vector<ShellWord> exported(std::size_t offset) const;

    /// `repeats` is for a loop or a function, which may also run after the assignments below it.
    void enterBlock(bool repeats) { m_blocks.push_back({.repeats = repeats}); }
    /// What the branch assigned holds only within it.
    void leaveBranch();
    void leaveBlock();

private:
    struct Block {
        bool repeats = false;
        std::set<std::string> assigned;
    };

    std::map<std::string, ShellWord> m_assignments;
    std::map<std::string, std::size_t> m_lastAssignedAt;
    std::set<std::string> m_exported;
    std::vector<Block> m_blocks;
};

} // namespace runsleuth
