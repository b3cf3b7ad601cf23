#pragma once

#include "core/platform/descriptor.h"

#include <filesystem>
#include <string>

namespace runsleuth {

/// A file that is only added to, on a disk that may fill. It leaves the last of the disk to others.
class GrowingFile {
public:
    /// It is opened when there is something to write.
    explicit GrowingFile(std::filesystem::path path) : m_path(std::move(path)) {}

    /// Takes what it wrote off `bytes`. Gives why it could not write all, or else nothing.
    std::string append(std::string& bytes);

private:
    std::filesystem::path m_path;
    Descriptor m_file;
    std::uintmax_t m_allowance = 0; ///< What may be written before the disk is looked at again.
};

} // namespace runsleuth
