#pragma once

#include "core/library/library.h"
#include "core/platform/scratch_folder.h"

#include <QProcess>

#include <nlohmann/json.hpp>

namespace runsleuth::test {

using Texts = std::vector<std::pair<std::string, std::string>>;

struct Output {
    int status = 0;
    std::string out;
    std::string err;

    [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// A temporary home, with a library of its own, for one test.
class Sandbox {
public:
    [[nodiscard]] std::string path(const std::string& relative = {}) const;
    std::string write(const std::string& relative, std::string_view bytes) const; // NOLINT(*-nodiscard)
    void append(const std::string& relative, std::string_view bytes) const;
    [[nodiscard]] LibraryOptions options() const;
    Library& library();
    RunPtr open(const std::string& relative);

    /// The real program, with this home and no display.
    [[nodiscard]] std::unique_ptr<QProcess> start(const std::vector<std::string>& arguments,
                                                  const std::string& shellFirst = {}) const;
    Output run(const std::vector<std::string>& arguments, const std::string& input = {},
               const std::string& shellFirst = {}) const; // NOLINT(*-nodiscard)
    /// Runs a shell command in the sandbox, to prepare input.
    void shell(const std::string& command) const;

    std::string program = PROGRAM; ///< The one without a window, unless a test needs that.
    std::map<std::string, std::string> environment;

private:
    ScratchFolder m_folder;
    std::unique_ptr<Library> m_library;
};

RunPtr diagnosed(const Texts& files);
RunPtr diagnosed(const std::string& log);
/// The run document, without the fields that tell where the run is and when it was written.
nlohmann::json comparable(const Run& run);
nlohmann::json comparable(nlohmann::json document);
std::vector<double> valuesOf(const Run& run, const std::string& series);
std::string sourcePath(const std::string& relative);

} // namespace runsleuth::test
