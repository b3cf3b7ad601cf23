#include "core/platform/descriptor.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

namespace runsleuth {

void Descriptor::close() {
    if (isOpen())
        ::close(std::exchange(m_number, -1));
}

int writeAllTo(int descriptor, std::string_view& bytes) {
    while (!bytes.empty()) {
        if (const ssize_t count = ::write(descriptor, bytes.data(), bytes.size()); count >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno == EAGAIN) {
            pollfd writable{.fd = descriptor, .events = POLLOUT};
            ::poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

} // namespace runsleuth
