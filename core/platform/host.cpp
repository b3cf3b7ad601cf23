#include "core/platform/host.h"

#include <sys/resource.h>
#include <unistd.h>
#include <uuid.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <ctime>

namespace runsleuth {

std::string thisHost() {
    std::array<char, HOST_NAME_MAX + 1> name{};
    return ::gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "localhost";
}

int thisProcess() {
    return ::getpid();
}

bool isRunning(int process) {
    return ::kill(process, 0) == 0 || errno != ESRCH;
}

double processorSeconds() {
    timespec own{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    rusage children{};
    ::getrusage(RUSAGE_CHILDREN, &children);
    return static_cast<double>(own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           (static_cast<double>(own.tv_nsec) / 1e9) +
           (static_cast<double>(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e6);
}

std::string newUuid() {
    std::array<unsigned char, sizeof(uuid_t)> bits{};
    std::array<char, UUID_STR_LEN> text{};
    ::uuid_generate_random(bits.data());
    ::uuid_unparse_lower(bits.data(), text.data());
    return text.data();
}

} // namespace runsleuth
