#pragma once

#include "core/platform/supervision/link.h"

#include <sys/signalfd.h>

#include <chrono>
#include <csignal>

namespace runsleuth::supervision {

/// Blocks all signals, so that they are read one by one and none ends this process or its helpers.
class Signals {
public:
    /// Throws Error.
    Signals();

    /// Puts back what the program was started with, for the job to inherit.
    void restore() const;
    [[nodiscard]] signalfd_siginfo next() const;
    /// True once the link is ready; false where the time is up first. Being told to end cuts the time short.
    [[nodiscard]] bool waitFor(const Link& link, std::optional<std::chrono::milliseconds> limit) const;

    static bool isPending(int signal);
    /// False where it was not pending.
    static bool discard(int signal);
    /// Does to this process what the signal does by default. It returns where that is to stop, once it is continued.
    static void suffer(int signal);

private:
    sigset_t m_maskAtStart{};
    struct sigaction m_childActionAtStart{};
    Descriptor m_reader;
};

} // namespace runsleuth::supervision
