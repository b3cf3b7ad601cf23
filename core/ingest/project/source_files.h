#pragma once

#include "core/ingest/project/find_code.h"
#include "core/ingest/project/places.h"
#include "core/syntax/python.h"

#include <map>

namespace runsleuth {

struct SourceFile {
    std::string path; ///< Within its place.
    std::string onDisk;
    const CodePlace* place = nullptr; ///< Null for one out of an archive.
    bool isCopy = false;              ///< It lies in the run under another path than its own, as W&B's saved code does.
    PythonFile python;
};

/// The Python files that a path in a traceback may stand for, though that was printed on another machine.
class SourceFiles {
public:
    SourceFiles(const CodeSearch& search, const std::vector<CodePlace>& places) : m_search(search), m_places(places) {}

    /// The likeliest first. They are valid while this is.
    const std::vector<SourceFile>& called(const std::string& printedPath);

private:
    void addCopies(const std::string& path, std::vector<SourceFile>& files);
    void unpackArchives();

    const CodeSearch& m_search;
    const std::vector<CodePlace>& m_places;
    std::map<std::string, std::vector<SourceFile>> m_found;
    std::optional<std::map<std::string, std::string>> m_unpacked; ///< By path within the run.
};

} // namespace runsleuth
