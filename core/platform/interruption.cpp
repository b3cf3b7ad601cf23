#include "core/platform/interruption.h"

#include <tuple>

namespace runsleuth {

namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a handler can be given nothing.
std::atomic<Task*> interruptible = nullptr;

void cancelTask(int /*signal*/) {
    if (Task* task = interruptible)
        task->cancel();
}

} // namespace

CancelOnInterrupt::CancelOnInterrupt(Task& task) {
    interruptible = &task;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        m_before.at(i) = std::signal(signals.at(i), cancelTask);
        if (m_before.at(i) == SIG_IGN) // As under nohup.
            std::ignore = std::signal(signals.at(i), SIG_IGN);
    }
}

CancelOnInterrupt::~CancelOnInterrupt() {
    for (std::size_t i = 0; i < signals.size(); ++i)
        std::ignore = std::signal(signals.at(i), m_before.at(i));
    interruptible = nullptr;
}

} // namespace runsleuth
