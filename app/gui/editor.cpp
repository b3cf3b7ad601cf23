#include "app/gui/editor.h"

#include "app/gui/workspace.h"
#include "widgets/kit/look.h"

#include <QDir>
#include <QFileInfo>
#include <QInputDialog>
#include <QProcess>
#include <QSettings>
#include <QStandardPaths>

#include <array>

namespace runsleuth {

namespace {

constexpr const char* editorKey = "editor";

/// Offered where they are installed.
constexpr std::array commonEditors{
    "code --goto {file}:{line}", "codium --goto {file}:{line}",  "cursor --goto {file}:{line}", "zed {file}:{line}",
    "subl {file}:{line}",        "pycharm --line {line} {file}", "kate --line {line} {file}",   "gedit +{line} {file}",
    "geany +{line} {file}",      "gvim +{line} {file}",          "emacs +{line} {file}"};

/// Empty where it is not installed. The working folder may be a run's, so nothing is looked for relative to that.
QString programCalled(const QString& name) {
    QStringList folders = qEnvironmentVariable("PATH").split(':');
    folders.removeIf([](const QString& folder) { return !folder.startsWith('/'); });
    return folders.isEmpty() ? QString() : QStandardPaths::findExecutable(name, folders);
}

} // namespace

bool askForEditor(Workspace& workspace) {
    QStringList commands = QSettings().value(editorKey).toStringList();
    for (const QString command : commonEditors)
        if (!programCalled(command.section(' ', 0, 0)).isEmpty() && !commands.contains(command))
            commands << command;
    bool accepted = false;
    const QString chosen =
        QInputDialog::getItem(&workspace, "Editor", "The command that opens {file} at {line}:", commands, 0, true,
                              &accepted)
            .trimmed();
    if (accepted && !chosen.isEmpty())
        QSettings().setValue(editorKey, chosen);
    return accepted && !chosen.isEmpty();
}

void openInEditor(Workspace& workspace, const std::string& file, int line) {
    // The path may come out of someone else's library. One that starts with a slash is no option to any editor.
    const QFileInfo real(QFileInfo(qs(file)).canonicalFilePath());
    if (!file.starts_with('/') || !real.isFile() || real.suffix() != "py") {
        workspace.showMessage(
            file + " is not on this machine. The lines that are shown were kept when the run was read.", false);
        return;
    }
    if (!QSettings().contains(editorKey) && !askForEditor(workspace))
        return;
    const QString command = QSettings().value(editorKey).toString();
    QStringList arguments = QProcess::splitCommand(command.contains("{file}") ? command : command + " {file}");
    const QString program = programCalled(arguments.takeFirst());
    arguments.replaceInStrings("{line}", QString::number(line)).replaceInStrings("{file}", real.filePath());
    if (program.isEmpty() || !QProcess::startDetached(program, arguments, QDir::homePath()))
        workspace.showMessage(
            "The editor could not be started: " + command.toStdString() + ". Choose another under View, Editor.", true);
}

} // namespace runsleuth
