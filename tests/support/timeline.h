#pragma once

#include "tests/support/sandbox.h"

#include <QDateTime>
#include <QFile>
#include <fmt/core.h>

/// Runs that were written at times of the test's choosing, in seconds after one moment in 2025.
namespace runsleuth::test {

inline std::int64_t at(double seconds) {
    return 1'750'000'000'000'000 + std::llround(seconds * 1e6);
}

inline void setWriteTime(const Sandbox& box, const std::string& relative, double seconds) {
    QFile file(QString::fromStdString(box.path(relative)));
    if (!file.open(QFile::ReadOnly) ||
        !file.setFileTime(QDateTime::fromMSecsSinceEpoch(at(seconds) / 1000), QFile::FileModificationTime))
        throw Error("cannot set the time of " + relative);
}

inline void writeAt(const Sandbox& box, const std::string& relative, std::string_view bytes, double seconds) {
    box.write(relative, bytes);
    setWriteTime(box, relative, seconds);
}

inline void appendAt(const Sandbox& box, const std::string& relative, std::string_view bytes, double seconds) {
    box.append(relative, bytes);
    setWriteTime(box, relative, seconds);
}

/// Step N is at N times the pace, after the delay. `total` is such as `/1000`.
inline std::string timedSteps(int first, int last, double pace, const std::string& total = {}, double delay = 0) {
    std::string log;
    for (int step = first; step <= last; ++step) {
        const std::int64_t time = at(delay + (step * pace));
        log += fmt::format("{}.{:03} step {}{} loss {:.4f}\n", isoTime(time).substr(0, 19), time / 1000 % 1000, step,
                           total, 0.5 + (30.0 / (step + 10)));
    }
    return log;
}

/// A step a second, and a device that is full at step 200.
inline std::string leakingSteps(int last, int total) {
    std::string log = "Total GPU memory: 24000 MiB\n";
    for (int step = 1; step <= last; ++step)
        log += fmt::format("{} step {}/{} loss {:.4f} gpu_mem={}MiB\n", isoTime(at(step)), step, total,
                           0.5 + (30.0 / (step + 10)), 4000 + (100 * step));
    return log;
}

} // namespace runsleuth::test
