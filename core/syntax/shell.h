#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Reading a shell script as text. Nothing is run, and no other file or variable of ours is looked at.
namespace runsleuth {

/// One character of a word, after expansion.
struct ShellCharacter {
    enum class Kind : std::uint8_t {
        Fixed,
        Splittable, ///< From a variable outside quotes, so that a space ends the word.
        Unknown,    ///< Part of an expansion that cannot be worked out, kept as it is written.
        Break,      ///< Between the items of an array.
    };

    char character = 0;
    Kind kind = Kind::Fixed;
    std::uint32_t offset = 0; ///< Where the script has it.
};
using ShellWord = std::vector<ShellCharacter>;

std::string textOf(const ShellWord& word);
/// Whether the script alone decides it.
bool isKnown(const ShellWord& word);

struct ShellCommand {
    std::size_t offset = 0;
    std::vector<ShellWord> exported;    ///< `NAME=value`, for each variable that is exported by then.
    std::vector<ShellWord> assignments; ///< Those in front of it.
    std::vector<ShellWord> words;
    std::vector<ShellWord> outputs; ///< The files that it is redirected to.
};

/// The simple commands of a script, whatever branch or loop they are in. The text has plain line feeds.
std::vector<ShellCommand> shellCommandsIn(std::string_view script);

} // namespace runsleuth
