#pragma once

#include "core/base/errors.h"
#include "core/base/numbers.h"
#include "core/base/strings.h"

#include <nlohmann/json.hpp>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <mutex>
#include <thread>

namespace runsleuth::test {

/// An HTTP server on a free port of the loopback interface, which gives each request the next of its replies.
class StandIn {
public:
    struct Reply {
        int status = 200; ///< 0 to say nothing until the client hangs up.
        std::string body;
        std::string headers;
    };

    /// What an OpenAI-compatible server wraps a model's words in.
    static Reply saying(const std::string& content, const std::string& finish = "stop") {
        const nlohmann::json choice{{"message", {{"role", "assistant"}, {"content", content}}},
                                    {"finish_reason", finish}};
        return {.body = nlohmann::json{{"choices", nlohmann::json::array({choice})}}.dump()};
    }

    explicit StandIn(std::vector<Reply> replies) : m_replies(std::move(replies)) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        if (::bind(m_socket, generic, size) != 0 || ::listen(m_socket, 1) != 0 ||
            ::getsockname(m_socket, generic, &size) != 0)
            throw Error("the stand-in cannot listen");
        m_port = ntohs(address.sin_port);
        m_thread = std::thread([this] { serve(); });
    }
    StandIn(const StandIn&) = delete;
    StandIn& operator=(const StandIn&) = delete;
    ~StandIn() {
        ::shutdown(m_socket, SHUT_RDWR);
        m_thread.join();
        ::close(m_socket);
    }

    [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(m_port); }
    /// Each with its head and its body.
    [[nodiscard]] std::vector<std::string> requests() const {
        const std::scoped_lock lock(m_mutex);
        return m_requests;
    }
    [[nodiscard]] nlohmann::json bodyOf(std::size_t index) const {
        const std::string request = requests().at(index);
        return nlohmann::json::parse(request.substr(request.find(endOfHead)));
    }

private:
    static constexpr std::string_view endOfHead = "\r\n\r\n";

    static bool isWhole(std::string_view request) {
        constexpr std::string_view name = "Content-Length: ";
        const std::size_t head = request.find(endOfHead);
        const std::size_t at = request.find(name);
        const std::int64_t length =
            at < head ? parseInteger(firstLine(request.substr(at + name.size()))).value_or(0) : 0;
        return head != std::string_view::npos && request.size() >= head + endOfHead.size() + length;
    }

    static bool receive(int client, std::string& bytes) {
        std::array<char, 4096> piece{};
        const ssize_t count = ::read(client, piece.data(), piece.size());
        bytes.append(piece.data(), std::max<ssize_t>(count, 0));
        return count > 0;
    }

    void serve() {
        for (std::size_t turn = 0;; ++turn) {
            const int client = ::accept4(m_socket, nullptr, nullptr, SOCK_CLOEXEC);
            if (client < 0)
                return;
            std::string request;
            while (!isWhole(request) && receive(client, request)) {
            }
            {
                const std::scoped_lock lock(m_mutex);
                m_requests.push_back(request);
            }
            const Reply& reply = m_replies.at(std::min(turn, m_replies.size() - 1));
            const std::string text = "HTTP/1.1 " + std::to_string(reply.status) + " X\r\n" + reply.headers +
                                     "Content-Length: " + std::to_string(reply.body.size()) + "\r\n\r\n" + reply.body;
            if (reply.status == 0)
                receive(client, request);
            else
                ::send(client, text.data(), text.size(), MSG_NOSIGNAL);
            ::close(client);
        }
    }

    std::vector<Reply> m_replies;
    int m_socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int m_port = 0;
    mutable std::mutex m_mutex;
    std::vector<std::string> m_requests;
    std::thread m_thread;
};

} // namespace runsleuth::test
