#include "core/platform/supervision/link.h"

#include "core/base/errors.h"
#include "core/base/numbers.h"
#include "core/platform/files.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace runsleuth::supervision {

namespace {

/// A helper that held a pipe of the caller's would keep its reader waiting after the job had ended.
void closeAllBut(const std::vector<int>& kept) {
    std::vector<int> open;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored))
        open.push_back(static_cast<int>(parseInteger(entry.path().filename().string()).value_or(0)));
    const Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (std::ranges::count(kept, standard) == 0)
            ::dup2(nothing.number(), standard);
    for (const int descriptor : open)
        if (descriptor > STDERR_FILENO && descriptor != nothing.number() && std::ranges::count(kept, descriptor) == 0)
            ::close(descriptor);
}

} // namespace

std::pair<Link, Link> Link::pair() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw Error(systemMessage(errno));
    return {Link{Descriptor(ends[0])}, Link{Descriptor(ends[1])}};
}

bool Link::send(std::string_view message) const {
    return TEMP_FAILURE_RETRY(
               ::send(socket.number(), message.data(), std::min(message.size(), longestMessage), MSG_NOSIGNAL)) > 0;
}

std::optional<std::string> Link::receive() const {
    thread_local std::string buffer(longestMessage, '\0');
    const ssize_t count = TEMP_FAILURE_RETRY(::recv(socket.number(), buffer.data(), buffer.size(), 0));
    return count > 0 ? std::optional(buffer.substr(0, static_cast<std::size_t>(count))) : std::nullopt;
}

bool Link::isReadyWithin(int milliseconds) const {
    pollfd readable{.fd = socket.number(), .events = POLLIN};
    return TEMP_FAILURE_RETRY(::poll(&readable, 1, milliseconds)) > 0;
}

int forkHelper(const std::vector<int>& kept, const std::function<void()>& work) {
    const int process = ::fork();
    if (process < 0)
        throw Error(systemMessage(errno));
    if (process > 0)
        return process;
    try {
        closeAllBut(kept);
        work();
    } catch (...) { // It must never return into the code of its parent.
        ::_exit(1);
    }
    ::_exit(0);
}

} // namespace runsleuth::supervision
