#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// The only folders in which the user's code is read. What a log says never adds one, and never leads out of one.
namespace runsleuth {

struct TextFile {
    std::string path; ///< Within its place.
    std::string onDisk;
    std::string text;
};

struct CodePlace {
    enum class Kind : std::uint8_t {
        Given,     ///< By `--source`.
        RunFolder, ///< Or that of a run which is one file, where it looks like a project's.
        BesideLog, ///< The folder of a lone log may hold anything, so nothing below it is read.
        Project,
    };

    Kind kind = Kind::RunFolder;
    std::filesystem::path root; ///< With no link in it.

    /// Where a regular file really is. Nothing for one that lies or leads outside, or is named like credentials.
    [[nodiscard]] std::optional<std::filesystem::path> locate(const std::string& relative) const;
    /// The same, and nothing for one that is too large or holds credentials.
    [[nodiscard]] std::optional<TextFile> read(const std::string& relative) const;
    /// The names in one of its folders, sorted.
    [[nodiscard]] std::vector<std::string> namesIn(const std::string& folder) const;
};

/// Those that were given, and then from the run outwards. `run` is a folder or a file, and empty for none.
std::vector<CodePlace> placesAround(const std::filesystem::path& run, const std::vector<std::filesystem::path>& given);
/// The top of the git checkout that holds a folder; empty for none. A home folder is none.
std::filesystem::path checkoutAround(const std::filesystem::path& folder);

/// No source file is larger, and few lock files are.
inline constexpr std::size_t largestTextFile = std::size_t{4} << 20U;
/// Nothing for bytes that are too many, or hold credentials.
std::optional<std::string> readableText(std::string_view bytes);

} // namespace runsleuth
