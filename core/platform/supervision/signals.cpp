#include "core/platform/supervision/signals.h"

#include "core/base/errors.h"
#include "core/platform/files.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <tuple>

namespace runsleuth::supervision {

namespace {

using Clock = std::chrono::steady_clock;

/// A scheduler's signal may reach us just after it has ended the job, whose record is then still worth this long.
constexpr std::chrono::milliseconds timeWhenToldToEnd{1500};

sigset_t only(int signal) {
    sigset_t set;
    ::sigemptyset(&set);
    ::sigaddset(&set, signal);
    return set;
}

sigset_t all() {
    sigset_t set;
    ::sigfillset(&set);
    return set;
}

} // namespace

Signals::Signals() {
    const sigset_t blocked = all();
    m_reader = Descriptor(::signalfd(-1, &blocked, SFD_CLOEXEC));
    if (!m_reader.isOpen())
        throw Error(systemMessage(errno));
    ::pthread_sigmask(SIG_BLOCK, &blocked, &m_maskAtStart);
    // Were it ignored, the job's exit status would be thrown away.
    const struct sigaction byDefault{};
    ::sigaction(SIGCHLD, &byDefault, &m_childActionAtStart);
}

void Signals::restore() const {
    ::sigaction(SIGCHLD, &m_childActionAtStart, nullptr);
    std::ignore = std::signal(SIGXFSZ, SIG_DFL); // Which `prepareSignals` changed.
    ::pthread_sigmask(SIG_SETMASK, &m_maskAtStart, nullptr);
}

signalfd_siginfo Signals::next() const {
    signalfd_siginfo details{};
    std::ignore = TEMP_FAILURE_RETRY(::read(m_reader.number(), &details, sizeof details));
    return details;
}

bool Signals::waitFor(const Link& link, std::optional<std::chrono::milliseconds> limit) const {
    Clock::time_point deadline = limit ? Clock::now() + *limit : Clock::time_point::max();
    while (Clock::now() < deadline) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
        std::array<pollfd, 2> both{
            {{.fd = link.socket.number(), .events = POLLIN}, {.fd = m_reader.number(), .events = POLLIN}}};
        ::poll(both.data(), both.size(), static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, INT_MAX)));
        if (both[0].revents != 0)
            return true;
        const std::uint32_t signal = both[1].revents == 0 ? 0 : next().ssi_signo;
        if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT)
            deadline = std::min(deadline, Clock::now() + timeWhenToldToEnd);
    }
    return false;
}

bool Signals::isPending(int signal) {
    sigset_t pending;
    return ::sigpending(&pending) == 0 && ::sigismember(&pending, signal) == 1;
}

bool Signals::discard(int signal) {
    const sigset_t set = only(signal);
    const timespec noWait{};
    return ::sigtimedwait(&set, nullptr, &noWait) == signal;
}

void Signals::suffer(int signal) {
    const sigset_t set = only(signal);
    std::ignore = std::signal(signal, SIG_DFL);
    std::ignore = std::raise(signal);
    ::pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
    ::pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

} // namespace runsleuth::supervision
