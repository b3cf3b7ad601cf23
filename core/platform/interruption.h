#pragma once

#include "core/base/errors.h"

#include <array>
#include <csignal>

namespace runsleuth {

/// While it lasts, Ctrl-C, a hang-up or a request to end cancels the task, so that what it started is ended too.
class CancelOnInterrupt {
public:
    explicit CancelOnInterrupt(Task& task);
    CancelOnInterrupt(const CancelOnInterrupt&) = delete;
    CancelOnInterrupt& operator=(const CancelOnInterrupt&) = delete;
    ~CancelOnInterrupt();

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};

    std::array<void (*)(int), signals.size()> m_before{};
};

} // namespace runsleuth
