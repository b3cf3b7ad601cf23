#pragma once

#include "core/assistant/mcp/tools.h"

#include <atomic>

/// What each message means, apart from how it travels.
namespace runsleuth::mcp {

enum class ErrorCode : std::int16_t {
    Parse = -32700,
    InvalidRequest = -32600,
    NoSuchMethod = -32601,
    InvalidParams = -32602,
    UnsupportedVersion = -32022,
};

/// `id` is null where it could not be read.
Document errorResponse(const Document& id, ErrorCode code, const std::string& message);

class Protocol {
public:
    explicit Protocol(RunFinder& runs) : m_runs(runs) {}

    /// Null for a notification. Tool calls must come from one thread. Throws Cancelled.
    Document responseTo(const Document& message, const Task& task);

private:
    Document resultOf(const std::string& method, const Document& params, const Task& task);
    Document initialize(const Document& params);
    Document callTool(const Document& params, const Task& task);

    RunFinder& m_runs;
    std::atomic<bool> m_isInitialized = false;
};

} // namespace runsleuth::mcp
