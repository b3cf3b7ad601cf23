#pragma once

#include "core/model/code.h"
#include "core/syntax/python.h"

#include <span>

/// Following the names on a frame's line back through assignments and arguments, to the settings that they came from.
namespace runsleuth {

/// A statement of a file that was read.
struct CodePoint {
    const PythonFile* file = nullptr;
    std::string path;
    const PythonFile::Statement* statement = nullptr;
};

/// `stack` is the frames whose source was found, outermost first, and ends with the one in question.
std::vector<ValueOrigin> originsAt(std::span<const CodePoint> stack);

} // namespace runsleuth
