#include "core/platform/supervision/channel.h"

#include "core/base/errors.h"
#include "core/platform/files.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>

namespace runsleuth::supervision {

namespace {

void require(bool succeeded) {
    if (!succeeded)
        throw Error(systemMessage(errno));
}

bool goToOnePlace(int a, int b) {
    struct stat first{};
    struct stat second{};
    return ::fstat(a, &first) == 0 && ::fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/// It is nobody's controlling terminal, so the keyboard, Ctrl-C and job control stay with the real one.
void openTerminal(Channel& channel) {
    channel.relaysEnd = Descriptor(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
    std::array<char, PATH_MAX> name{};
    const int master = channel.relaysEnd.number();
    require(master >= 0 && ::unlockpt(master) == 0 && ::ptsname_r(master, name.data(), name.size()) == 0);
    channel.jobsEnd = Descriptor(::open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC));
    termios modes{};
    require(channel.jobsEnd.isOpen() && ::tcgetattr(channel.streams.front(), &modes) == 0);
    // The real terminal adds its carriage returns, once.
    modes.c_oflag &= ~static_cast<tcflag_t>(OPOST);
    require(::tcsetattr(channel.jobsEnd.number(), TCSANOW, &modes) == 0);
    channel.copySize();
}

void openPipe(Channel& channel) {
    std::array<int, 2> ends{};
    require(::pipe2(ends.data(), O_CLOEXEC) == 0);
    channel.relaysEnd = Descriptor(ends[0]);
    channel.jobsEnd = Descriptor(ends[1]);
}

} // namespace

bool Channel::copySize() const {
    winsize real{};
    winsize ours{};
    if (!isTerminal || ::ioctl(streams.front(), TIOCGWINSZ, &real) != 0 ||
        ::ioctl(jobsEnd.number(), TIOCGWINSZ, &ours) != 0 || (real.ws_col == ours.ws_col && real.ws_row == ours.ws_row))
        return false;
    return ::ioctl(jobsEnd.number(), TIOCSWINSZ, &real) == 0;
}

std::vector<Channel> openChannels() {
    std::vector<Channel> channels;
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0)
            require(::open("/dev/null", O_RDWR | O_CLOEXEC) == stream); // The job finds it closed all the same.
        else if (!channels.empty() && goToOnePlace(channels.back().streams.front(), stream))
            channels.back().streams.push_back(stream);
        else if (stream != STDIN_FILENO)
            channels.push_back({.streams = {stream}, .isTerminal = ::isatty(stream) == 1});
    }
    for (Channel& channel : channels)
        (channel.isTerminal ? openTerminal : openPipe)(channel);
    return channels;
}

} // namespace runsleuth::supervision
