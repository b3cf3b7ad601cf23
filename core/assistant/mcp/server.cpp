#include "core/assistant/mcp/server.h"

#include "core/assistant/mcp/protocol.h"
#include "core/base/strings.h"

#include <nlohmann/json.hpp>

#include <condition_variable>
#include <deque>
#include <iostream>
#include <thread>

namespace runsleuth::mcp {

namespace {

/// No request to this server comes near either. Copying deeper JSON could overflow the stack.
constexpr std::size_t longestMessage = std::size_t{1} << 20U;
constexpr int deepestMessage = 64;

/// Discarded where it is no JSON, or too large.
Document parsed(const std::string& line) {
    bool isTooDeep = false;
    const auto keep = [&](int depth, Document::parse_event_t, const Document&) {
        isTooDeep = isTooDeep || depth > deepestMessage;
        return !isTooDeep;
    };
    Document message = Document::parse(line.size() > longestMessage ? "" : line, keep, false);
    return isTooDeep ? Document(Document::value_t::discarded) : std::move(message);
}

Document fieldOf(const Document& message, const char* name) {
    return message.contains(name) ? message[name] : Document();
}

/// Tool calls are worked off one at a time on a thread of their own, so that a cancel or a ping is still heard.
class Server {
public:
    Server(RunFinder& runs, std::ostream& output) : m_protocol(runs), m_output(output), m_worker([this] { work(); }) {}
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server() {
        {
            const std::scoped_lock lock(m_mutex);
            m_isEnding = true;
        }
        m_changed.notify_one();
        m_worker.join();
    }

    void take(Document message) {
        const Document method = fieldOf(message, "method");
        if (message.is_discarded()) {
            send(errorResponse({}, ErrorCode::Parse, "Parse error"));
        } else if (method == "notifications/cancelled") {
            cancel(fieldOf(fieldOf(message, "params"), "requestId"));
        } else if (method == "tools/call" || (message.is_array() && !message.empty())) {
            const std::scoped_lock lock(m_mutex);
            m_calls.emplace_back().message = std::move(message);
            m_changed.notify_one();
        } else {
            send(m_protocol.responseTo(message, Task()));
        }
    }

private:
    struct Pending {
        Document message;
        Task task;
    };

    void cancel(const Document& id) {
        const std::scoped_lock lock(m_mutex);
        for (Pending& call : m_calls)
            if (!id.is_null() && fieldOf(call.message, "id") == id)
                call.task.cancel();
    }

    void work() {
        std::unique_lock lock(m_mutex);
        for (;;) {
            m_changed.wait(lock, [this] { return m_isEnding || !m_calls.empty(); });
            if (m_calls.empty())
                return;
            const Pending& call = m_calls.front();
            lock.unlock();
            answer(call);
            lock.lock();
            m_calls.pop_front();
        }
    }

    void answer(const Pending& call) {
        try {
            call.task.throwIfCancelled();
            const Document response =
                call.message.is_array() ? responsesToBatch(call) : m_protocol.responseTo(call.message, call.task);
            call.task.throwIfCancelled();
            send(response);
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): a cancelled request gets no response.
        }
    }

    /// Only version 2025-03-26 has these.
    Document responsesToBatch(const Pending& call) {
        Document responses;
        for (const Document& message : call.message)
            if (Document response = m_protocol.responseTo(message, call.task); !response.is_null())
                responses.push_back(std::move(response));
        return responses;
    }

    void send(const Document& response) {
        const std::scoped_lock lock(m_outputMutex);
        if (!response.is_null())
            m_output << textOf(response, true) << std::flush;
    }

    Protocol m_protocol;
    std::mutex m_outputMutex;
    std::ostream& m_output;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<Pending> m_calls; ///< The first is being worked on.
    bool m_isEnding = false;
    std::thread m_worker;
};

} // namespace

void serve(RunFinder& runs, std::istream& input, std::ostream& output) {
    // Reading would otherwise flush the output, while the other thread writes to it.
    input.tie(nullptr);
    Server server(runs, output);
    for (std::string line; std::getline(input, line);)
        if (!trim(line).empty())
            server.take(parsed(line));
}

} // namespace runsleuth::mcp
