#include "tests/support/sandbox.h"

#include "core/library/self_check.h"
#include "core/report/documents.h"
#include "core/verdict/diagnose.h"

#include <fstream>

namespace runsleuth::test {

std::string Sandbox::path(const std::string& relative) const {
    const std::filesystem::path root = std::filesystem::canonical(m_folder.path());
    return relative.empty() ? root : root / relative;
}

std::string Sandbox::write(const std::string& relative, std::string_view bytes) const {
    std::filesystem::create_directories(std::filesystem::path(path(relative)).parent_path());
    std::ofstream(path(relative), std::ios::binary) << bytes;
    return path(relative);
}

void Sandbox::append(const std::string& relative, std::string_view bytes) const {
    std::ofstream(path(relative), std::ios::binary | std::ios::app) << bytes;
}

LibraryOptions Sandbox::options() const {
    return {.file = path("home/.local/share/runsleuth/library.db"),
            .ruleFolders = {path("home/.config/runsleuth/rules")},
            .styleFolder = path("home/.config/runsleuth/console"),
            .cache = path("home/.cache/runsleuth")};
}

Library& Sandbox::library() {
    if (!m_library)
        m_library = std::make_unique<Library>(options());
    return *m_library;
}

RunPtr Sandbox::open(const std::string& relative) {
    return library().open(path(relative), Task()).run;
}

std::unique_ptr<QProcess> Sandbox::start(const std::vector<std::string>& arguments,
                                         const std::string& shellFirst) const {
    QProcessEnvironment variables;
    variables.insert("PATH", qEnvironmentVariable("PATH"));
    variables.insert("HOME", QString::fromStdString(path("home")));
    for (const char* name : {"ASAN_OPTIONS", "TSAN_OPTIONS"})
        variables.insert(name, qEnvironmentVariable(name));
    for (const auto& [name, value] : environment)
        variables.insert(QString::fromStdString(name), QString::fromStdString(value));
    QStringList words{"-c", QString::fromStdString(shellFirst + "\nexec \"$@\""), "sh",
                      QString::fromStdString(program)};
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);
    auto process = std::make_unique<QProcess>();
    process->setProcessEnvironment(variables);
    process->setWorkingDirectory(QString::fromStdString(path()));
    process->start("/bin/sh", words);
    process->waitForStarted();
    return process;
}

Output Sandbox::run(const std::vector<std::string>& arguments, const std::string& input,
                    const std::string& shellFirst) const {
    const std::unique_ptr<QProcess> process = start(arguments, shellFirst);
    process->write(QByteArray::fromStdString(input));
    process->closeWriteChannel();
    const bool ended = process->waitForFinished(300'000) && process->exitStatus() == QProcess::NormalExit;
    return {.status = ended ? process->exitCode() : -1,
            .out = process->readAllStandardOutput().toStdString(),
            .err = process->readAllStandardError().toStdString()};
}

void Sandbox::shell(const std::string& command) const {
    if (QProcess::execute(
            "/bin/sh", {"-ec", QString::fromStdString("cd \"$0\"; " + command), QString::fromStdString(path())}) != 0)
        throw Error("failed: " + command);
}

RunPtr diagnosed(const Texts& files) {
    static const KnowledgeBase knowledge = KnowledgeBase::load();
    static const ConsoleStyles styles = ConsoleStyles::load();
    return std::make_shared<Run>(diagnosedRun({.name = "sample"}, recordsOfTexts(files, styles), knowledge));
}

RunPtr diagnosed(const std::string& log) {
    return diagnosed(Texts{{"train.log", log}});
}

nlohmann::json comparable(const Run& run) {
    return comparable(nlohmann::json::parse(jsonOf(run)));
}

nlohmann::json comparable(nlohmann::json document) {
    document.erase("run");
    document.erase("activity");
    return document;
}

std::vector<double> valuesOf(const Run& run, const std::string& series) {
    std::vector<double> values;
    for (const Series& each : run.series)
        for (const Chunk& chunk : each.name == series ? each.chunks : std::vector<Chunk>())
            for (const Point& point : run.pages->points(chunk))
                values.push_back(point.value);
    return values;
}

std::string sourcePath(const std::string& relative) {
    return SOURCE_DIR "/" + relative;
}

} // namespace runsleuth::test
