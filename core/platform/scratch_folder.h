#pragma once

#include "core/base/errors.h"
#include "core/platform/confinement.h"
#include "core/platform/files.h"

#include <cerrno>
#include <cstdlib>

namespace runsleuth {

/// A private temporary folder that goes with its owner.
class ScratchFolder {
public:
    ScratchFolder() {
        std::string name = (std::filesystem::temp_directory_path() / "runsleuth-XXXXXX").string();
        if (::mkdtemp(name.data()) == nullptr)
            throw Error(name + ": " + systemMessage(errno));
        m_path = name;
        allowReadingOf(m_path);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(m_path, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }

private:
    std::filesystem::path m_path;
};

} // namespace runsleuth
