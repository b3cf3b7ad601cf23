#include "core/platform/supervision/relay.h"

#include "core/base/errors.h"
#include "core/base/time.h"
#include "core/platform/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <future>
#include <latch>
#include <thread>

namespace runsleuth::supervision {

namespace {

constexpr std::size_t pieceSize = std::size_t{64} << 10U;
/// Hours of an ordinary log, for a disk that hangs, and still small beside a job's memory.
constexpr std::size_t largestBacklog = std::size_t{32} << 20U;
/// The most that a pipe holds. What comes after this much is from a process that the job left behind.
constexpr std::size_t mostLeftInAChannel = std::size_t{1} << 20U;
/// For an onlooker that hangs to take the rest, once nothing else is left to do.
constexpr std::chrono::minutes patienceAtTheEnd{10};
constexpr int millisecondsForAnAnswer = 1000;
constexpr int jobHasEnded = 0; ///< Sent in the place of a signal's number.
constexpr int noSender = -1;

/// Output that the onlooker has yet to take. When it is full the oldest goes, since the end explains a failure.
class Backlog {
public:
    void put(int stream, std::string_view bytes) noexcept {
        const std::scoped_lock lock(m_mutex);
        if (m_isClosed)
            return;
        try {
            m_pieces.push_back({.header = {.stream = stream, .time = currentTime()}, .bytes = std::string(bytes)});
            m_size += sizeof(Piece) + bytes.size();
        } catch (const std::bad_alloc&) {
            m_lost += std::ssize(bytes);
        }
        while (m_size > largestBacklog)
            m_lost += std::ssize(pop().bytes);
        m_changed.notify_one();
    }

    void close() {
        const std::scoped_lock lock(m_mutex);
        m_isClosed = true;
        m_changed.notify_one();
    }

    /// Until it is closed and empty, or the onlooker is gone.
    void sendTo(const Link& onlooker) {
        for (std::unique_lock lock(m_mutex);; lock.lock()) {
            m_changed.wait(lock, [this] { return m_isClosed || !m_pieces.empty(); });
            if (m_pieces.empty())
                return;
            Piece piece = pop();
            piece.header.lostBefore = std::exchange(m_lost, 0);
            lock.unlock();
            if (!onlooker.send(bytesOf(piece.header) + piece.bytes))
                break;
        }
        close();
    }

private:
    struct Piece {
        PieceHeader header;
        std::string bytes;
    };

    Piece pop() {
        Piece piece = std::move(m_pieces.front());
        m_pieces.pop_front();
        m_size -= sizeof(Piece) + piece.bytes.size();
        return piece;
    }

    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<Piece> m_pieces;
    std::size_t m_size = 0;
    std::int64_t m_lost = 0;
    bool m_isClosed = false;
};

/// Moves one channel's bytes. A reader that is slow holds the job up, as it would without us.
class Pump {
public:
    Pump(Channel& channel, int stream, Backlog& backlog) : m_channel(channel), m_stream(stream), m_backlog(backlog) {}

    void run(const Descriptor& ended, std::latch& drained) {
        while (isOpen() && waitForBytesUnless(ended))
            moveSome();
        for (std::size_t moved = 0; isOpen() && moved < mostLeftInAChannel && hasBytes();)
            moved += moveSome();
        drained.count_down();
        while (isOpen())
            moveSome();
        for (const int stream : m_channel.streams)
            ::close(stream);
    }

private:
    [[nodiscard]] bool isOpen() const { return m_channel.relaysEnd.isOpen(); }

    [[nodiscard]] bool waitForBytesUnless(const Descriptor& ended) const {
        std::array<pollfd, 2> both{
            {{.fd = m_channel.relaysEnd.number(), .events = POLLIN}, {.fd = ended.number(), .events = POLLIN}}};
        TEMP_FAILURE_RETRY(::poll(both.data(), both.size(), -1));
        return both[1].revents == 0;
    }

    [[nodiscard]] bool hasBytes() const {
        pollfd readable{.fd = m_channel.relaysEnd.number(), .events = POLLIN};
        return TEMP_FAILURE_RETRY(::poll(&readable, 1, 0)) > 0;
    }

    std::size_t moveSome() {
        const ssize_t count = TEMP_FAILURE_RETRY(::read(m_channel.relaysEnd.number(), m_buffer.data(), pieceSize));
        std::string_view bytes(m_buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
        if (count > 0)
            m_backlog.put(m_stream, bytes);
        // Where the reader has gone, the job's next write fails as it would have. A full disk only loses the text.
        const int failure = writeAllTo(m_channel.streams.front(), bytes);
        if (count <= 0 || failure == EPIPE || (failure == EIO && m_channel.isTerminal))
            m_channel.relaysEnd.close();
        return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }

    Channel& m_channel;
    int m_stream;
    Backlog& m_backlog;
    std::array<char, pieceSize> m_buffer{};
};

/// So that `pkill` finds the witness by the job's command line, and not by ours.
void takeNameOf(const std::vector<std::string>& command) {
    ::prctl(PR_SET_NAME, "output-relay");
    std::string title = "relay:";
    for (const std::string& word : command)
        title += " " + word;
    const std::size_t room = readWholeFile("/proc/self/cmdline").size();
    title.resize(room - 1);
    std::ranges::copy(title, program_invocation_name);
}

int takeSenderOf(int signal) {
    sigset_t only;
    ::sigemptyset(&only);
    ::sigaddset(&only, signal);
    siginfo_t details{};
    const timespec noWait{};
    return ::sigtimedwait(&only, &details, &noWait) == signal ? details.si_pid : noSender;
}

[[noreturn]] void serve(std::vector<Channel>& channels, const Link& control, Link& copies) {
    Backlog backlog;
    const Descriptor ended(::eventfd(0, EFD_CLOEXEC));
    std::latch drained(std::ssize(channels));
    std::vector<std::thread> pumps;
    pumps.reserve(channels.size());
    for (int i = 0; i < std::ssize(channels); ++i)
        pumps.emplace_back([&, i] { Pump(channels[i], i, backlog).run(ended, drained); });
    const std::future<void> sending = std::async(std::launch::async, [&] {
        backlog.sendTo(copies);
        copies.socket.close();
    });
    control.send("ready");

    for (auto request = control.receive(); request && plainFrom<int>(*request) != jobHasEnded;
         request = control.receive())
        control.send(bytesOf(takeSenderOf(plainFrom<int>(*request))));
    ::eventfd_write(ended.number(), 1);
    drained.wait();
    backlog.close();
    control.send("drained");
    for (std::thread& pump : pumps)
        pump.join();
    sending.wait_for(patienceAtTheEnd);
    ::_exit(0);
}

} // namespace

Relay::Relay(std::vector<Channel>& channels, Link copies, const std::vector<std::string>& command) {
    std::pair<Link, Link> control = Link::pair();
    std::vector<int> kept{control.second.socket.number(), copies.socket.number()};
    for (const Channel& channel : channels) {
        kept.push_back(channel.relaysEnd.number());
        kept.insert(kept.end(), channel.streams.begin(), channel.streams.end());
    }
    m_process = forkHelper(kept, [&] {
        takeNameOf(command);
        serve(channels, control.second, copies);
    });
    control.second.socket.close();
    m_control = std::move(control.first);
    for (Channel& channel : channels)
        channel.relaysEnd.close();
    // The job must not be given pipes that nobody reads.
    if (!m_control.receive())
        throw Error("no process or thread could be started to pass its output on");
}

std::optional<bool> Relay::witnessed(int signal, int sender) const {
    m_control.send(bytesOf(signal));
    // It may have been stopped with the whole group, and then only this process continued.
    while (!m_control.isReadyWithin(millisecondsForAnAnswer))
        ::kill(m_process, SIGCONT);
    const std::optional<std::string> answer = m_control.receive();
    return answer ? std::optional(plainFrom<int>(*answer) == sender) : std::nullopt;
}

const Link& Relay::drain() const {
    m_control.send(bytesOf(jobHasEnded));
    return m_control;
}

} // namespace runsleuth::supervision
