#include "core/assistant/proposals.h"

#include "core/base/search.h"
#include "core/base/strings.h"
#include "core/report/matches.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

/// As much of what stands before a name as holds the words that tell how it is meant.
constexpr std::size_t reachOfContext = 40;

/// A name of several words, which prose has no other use for.
constexpr std::string_view compoundName = R"((?:--[A-Za-z][\w.-]*\w|[A-Za-z][\w.]*_[\w.]*\w))";
constexpr std::string_view literal = R"((?:"[^"\n]*"|'[^'\n]*'|[\w/+-](?:[\w/:.+-]*\w)?))";

std::string_view contextOf(std::string_view prose, std::string_view part) {
    const std::size_t at = offsetIn(prose, part);
    return prose.substr(0, at).substr(at - std::min(at, reachOfContext));
}

/// Whether what follows is how things stand, and no change.
bool speaksOfThePresent(std::string_view before) {
    static const Pattern present(
        R"((?i)\b(?:from|current(?:ly)?|now|instead of|rather than|remove|drop|delete|unset|replace|keep(?:ing)?|leave|has|have|uses|was|is|are|with|since|because|while|without|not|your)(?: the)?[\s:(`'"]*$)");
    return present.foundIn(before);
}

/// The options of installers, schedulers and containers are not the run's settings.
std::string withoutOtherTools(std::string_view prose) {
    static const Pattern tool(
        R"((?:\b(?:pip3?|uv|conda|mamba|micromamba|apt(?:-get)?|docker|podman|singularity|apptainer|kubectl|sbatch|srun|salloc|sacct|scontrol|qsub|git|nvidia-smi|huggingface-cli|runsleuth)(?: +[a-z][\w=.<>\[\]-]*){0,3}|#SBATCH)(?: +-[^\s`]+(?: +[^\s`-][^\s`]*)?)+)");
    return tool.replaceAll(std::string(prose), " ");
}

bool isFileName(std::string_view name) {
    return endsWithAny(name, {".py", ".json", ".yaml", ".yml", ".toml", ".sh", ".txt", ".log", ".pt", ".bin"});
}

class SettingFinder {
public:
    explicit SettingFinder(std::string_view prose) : m_prose(withoutOtherTools(prose)) {}

    std::vector<ProposedSetting> run() {
        // Each has the name, and then the value, as its groups.
        static const std::array withValues{
            Pattern(fmt::format(R"((?:^|[^\w.=<>-])((?:--)?[A-Za-z][\w.-]*)=({}))", literal)),
            Pattern(fmt::format(R"((?:^|[^\w.-])({}) = ({}))", compoundName, literal)),
            Pattern(
                fmt::format(R"re((?:^|[^\w.-])"?({})"?: ((?i:true|false|null)|[\d.e-]*\d|"[^"\n]*"))re", compoundName)),
            Pattern(fmt::format(R"(`([A-Za-z][\w.]*): ({})`)", literal)),
            Pattern(fmt::format(R"((?:^|[^\w-])(--[A-Za-z][\w.-]*\w) ((?i:true|false)|\d[\d.e-]*\d|\d|{}`))", literal)),
            Pattern(fmt::format(
                R"((?i)\b(?:set|change|increase|raise|reduce|lower|decrease)(?:ting)? (?:the |your )?(?:option |setting |flag )?`?({}|\w+`)`?(?: setting| option)?(?: from \S+)?(?: down| up)? to `?({}))",
                compoundName, literal))};
        for (const Pattern& pattern : withValues)
            for (const Groups& match : allMatches(pattern, m_prose))
                addWithValue(match[1], match[2]);
        static const std::array withoutValues{
            Pattern(R"((?:^|[^\w-])(--[A-Za-z][\w.-]*\w))"),
            Pattern(fmt::format(R"((?:^|[^\w.-])({})`? (?:option|setting|flag)\b)", compoundName)),
            Pattern(fmt::format(
                R"((?i)\b(?:set|enable|disable|activate|(?:turn|switch) o(?:n|ff)|increase|raise|reduce|lower|decrease) (?:the |your )?(?:option |setting |flag )?`?({})(?:[^\w(.]|\.?$|\.\s))",
                compoundName))};
        for (const Pattern& pattern : withoutValues)
            for (const Groups& match : allMatches(pattern, m_prose))
                add(match[1], "");
        return std::move(m_found);
    }

private:
    void addWithValue(std::string_view name, std::string_view value) {
        const std::string_view after = std::string_view(m_prose).substr(offsetIn(m_prose, value) + value.size());
        // `input_ids = input_ids.to(device)` and `cat(parts, dim=1)` are code.
        static const Pattern openCall(R"([a-z\d]\((?:[^()]|\([^()]*\))*$)");
        const bool isOneWord = name.find_first_of("_-.") == std::string_view::npos;
        if (startsWithAny(after, {"(", "["}) || name.starts_with("self.") ||
            (isOneWord && openCall.foundIn(contextOf(m_prose, name))))
            return;
        add(name, speaksOfThePresent(contextOf(m_prose, name)) ? "" : value);
    }

    void add(std::string_view name, std::string_view value) {
        if (!isFileName(name))
            m_found.push_back({.name = replaceAll(name, "`", ""), .value = replaceAll(value, "`", "")});
    }

    std::string m_prose;
    std::vector<ProposedSetting> m_found;
};

std::string pipNameOf(std::string_view written) {
    const std::string name = replaceAll(lower(written), "_", "-");
    return name == "pytorch" ? "torch" : name;
}

/// People write `4.45` for any of that series.
std::string rangeMeantBy(std::string_view version) {
    return fmt::format("=={}{}", version, std::ranges::count(version, '.') < 2 ? ".*" : "");
}

} // namespace

std::vector<ProposedSetting> settingsProposedIn(std::string_view prose) {
    return SettingFinder(prose).run();
}

std::vector<ProposedVersion> versionsProposedIn(std::string_view prose) {
    static const Pattern pinned(
        R"(([A-Za-z][\w-]*)(?:\[[\w,-]+\])?( ?)((?:[=<>~!]=|[<>]) ?\d[\w.*+]*[\w*](?:, ?(?:[=<>~!]=|[<>]) ?\d[\w.*+]*[\w*])*|[<>]=? ?\d))");
    static const Pattern inWords(
        R"((?i)(\bto )?`?([A-Za-z][\w-]*)`?(?: library| package)?(?: from (?:version |v)?\d[\w.+]*\w)?((?: back)? to| at)? (?:version |release |v)?`?(\d+\.\d+(?:\.\d+)?)(?:\.x)?`?( or (?:later|newer|above|higher)|\+)?)");
    std::vector<ProposedVersion> found;
    for (const Groups& match : allMatches(pinned, prose))
        found.push_back({.package = pipNameOf(match[1]),
                         .range = replaceAll(match[3], " ", ""),
                         .written = std::string(match[0]),
                         .isWanted = !speaksOfThePresent(contextOf(prose, match[1])),
                         .isCertain = match[2].empty() && match[3].starts_with("==") && contains(match[3], ".")});
    for (const Groups& match : allMatches(inWords, prose))
        found.push_back({.package = pipNameOf(match[2]),
                         .range = match[5].empty() ? rangeMeantBy(match[4]) : ">=" + std::string(match[4]),
                         .written = fmt::format("{} {}", match[2], match[4]),
                         .isWanted = !match[1].empty() || !match[3].empty(),
                         .isCertain = false});
    return found;
}

} // namespace runsleuth
