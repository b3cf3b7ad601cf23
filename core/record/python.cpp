#include "core/record/python.h"

#include "core/base/paths.h"
#include "core/io/fact_writer.h"
#include "core/patterns/pattern.h"
#include "core/platform/files.h"
#include "core/platform/process.h"
#include "core/platform/process_tree.h"
#include "core/record/asking.h"

#include <ranges>

namespace runsleuth {

namespace {

namespace fs = std::filesystem;

/// Prints the version, and then the folders of packages in the order in which they are searched. It is run without
/// `site`'s set-up, which would execute the environment's .pth files, and so has to see to a virtual one itself.
constexpr const char* question = R"(
import os, site, sys
print(sys.version.split()[0])
home = os.path.dirname(os.path.dirname(sys.executable))
settings = os.path.join(home, "pyvenv.cfg")
shared = True
if os.path.exists(settings):
    print("\n".join(site.getsitepackages([home])))
    print(os.path.join(home, "lib", "python%d.%d" % sys.version_info[:2], "site-packages"))
    shared = "include-system-site-packages=true" in open(settings).read().lower().replace(" ", "")
if shared and not os.environ.get("PYTHONNOUSERSITE"):
    print(site.getusersitepackages())
if shared:
    print("\n".join(site.getsitepackages([sys.base_prefix])))
)";
constexpr std::size_t longestFirstLine = 512;

bool isPython(std::string_view file) {
    static const Pattern name(R"(python(?:3(?:\.\d+)?t?)?)");
    return name.matchesAll(baseName(file));
}

std::optional<Interpreter> named(const std::string& name, const Variables& variables) {
    const std::optional<fs::path> file = isPython(name) ? findProgram(name, valueOf(variables, "PATH")) : std::nullopt;
    return file ? std::optional(Interpreter{.file = *file, .modulePath = valueOf(variables, "PYTHONPATH")})
                : std::nullopt;
}

/// `#!/opt/env/bin/python` or `#!/usr/bin/env python3`, or the two lines that installers write for a long path.
std::string interpreterNamedIn(const fs::path& script) {
    static const Pattern line(R"re(^#!(?:/bin/sh\n'''exec' ["']?| *(?:\S*/env +)?)([^\s"']+))re");
    try {
        const std::string head = FileStream(script).readAt(0, longestFirstLine);
        const auto parts = line.groups(head);
        return parts.empty() ? std::string() : std::string(parts[1]);
    } catch (const Error&) {
        return {};
    }
}

/// Installers name a folder after each package and its version.
void addPackagesIn(const fs::path& folder, std::map<std::string, std::string>& packages) {
    static const Pattern installed(R"(^([A-Za-z\d][\w.]*)-(\d[^-]*)(?:-py[\d.]+)?\.(?:dist|egg)-info$)");
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        const std::string name = entry.path().filename();
        if (const auto parts = installed.groups(name); !parts.empty())
            packages.try_emplace(canonicalPackage(parts[1]), parts[2]);
    }
}

} // namespace

std::optional<Interpreter> interpreterOf(const std::vector<std::string>& command, const Variables& variables) {
    if (isPython(command.front()))
        return named(command.front(), variables);
    const std::optional<fs::path> script = findProgram(command.front(), valueOf(variables, "PATH"));
    return script ? named(interpreterNamedIn(*script), variables) : std::nullopt;
}

std::optional<Interpreter> interpreterAmong(const std::vector<int>& processes) {
    for (const int process : std::views::reverse(processes)) {
        const std::vector<std::string> words = commandLineOf(process);
        if (words.empty() || !isPython(words.front()))
            continue;
        if (auto found = named(words.front(), variablesOf(process)); found && runsProgram(process, found->file))
            return found;
    }
    return std::nullopt;
}

std::optional<Installation> installationOf(const Interpreter& interpreter) {
    const std::optional<std::string> answer = answerOf({interpreter.file, "-I", "-S", "-c", question});
    if (!answer || !isDigit(charAt(*answer, 0)))
        return std::nullopt;
    Installation installation{.version = std::string(firstLine(*answer))};
    for (const std::string_view folder : split(interpreter.modulePath, ':'))
        addPackagesIn(folder, installation.packages);
    for (const std::string_view folder : split(*answer, '\n'))
        if (folder.starts_with('/'))
            addPackagesIn(folder, installation.packages);
    return installation;
}

std::string torchVersionBeside(const Interpreter& interpreter) {
    std::map<std::string, std::string> packages;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(interpreter.file.parent_path() / "../lib", absent))
        if (entry.path().filename().string().starts_with("python3"))
            addPackagesIn(entry.path() / "site-packages", packages);
    return packages["torch"];
}

} // namespace runsleuth
