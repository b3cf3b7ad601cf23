#include "tests/support/samples.h"

#include "core/base/time.h"

#include <fmt/core.h>
#include <isa-l/crc.h>
#include <protozero/pbf_writer.hpp>

#include <array>
#include <bit>

namespace runsleuth::test {

namespace {

template <typename Number>
std::string bytesOf(Number number) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    return {bytes.begin(), bytes.end()};
}

std::string checksummed(std::string bytes) {
    const std::uint32_t sum =
        ~crc32_iscsi(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size()), ~0U);
    return bytes + bytesOf(std::rotr(sum, 15) + 0xA282EAD8U);
}

} // namespace

double noise(std::int64_t index) {
    std::uint64_t bits = static_cast<std::uint64_t>(index) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 31U)) * 0xBF58476D1CE4E5B9U;
    return (static_cast<double>(bits >> 40U) / (1U << 24U)) - 0.5;
}

std::string traceback(const std::string& error, const std::string& prefix) {
    return fmt::format(
        "{0}Traceback (most recent call last):\n{0}  File \"/srv/proj/train.py\", line 80, in <module>\n{0}    main()\n"
        "{0}  File \"/srv/proj/net.py\", line 7, in forward\n{0}    y = self.block(x)\n{0}{1}\n",
        prefix, error);
}

std::string oomError(double wantedGib, double allocatedGib, double cachedGib, double freeGib) {
    return fmt::format("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate {:.2f} GiB. GPU 0 has a total "
                       "capacity of 24.00 GiB of which {:.2f} GiB is free. "
                       "Including non-PyTorch memory, this process has {:.2f} GiB memory in use. Of the allocated "
                       "memory {:.2f} GiB is allocated by PyTorch, "
                       "and {:.2f} GiB is reserved by PyTorch but unallocated.",
                       wantedGib, freeGib, allocatedGib + cachedGib + 0.5, allocatedGib, cachedGib);
}

std::string steps(int first, int last, const std::function<std::string(int)>& rest) {
    std::string text;
    for (int step = first; step <= last; ++step)
        text += fmt::format("step={} {}\n", step, rest(step));
    return text;
}

std::string steps(int first, int last) {
    return steps(first, last, [](int step) {
        return fmt::format("loss={:.4f}", 0.5 + (40.0 / (step + 20)) + (0.02 * noise(step)));
    });
}

std::string rankedSteps(std::int64_t first, std::int64_t last) {
    std::string text;
    for (std::int64_t line = first * 8; line < (last + 1) * 8; ++line) {
        const std::int64_t step = line / 8;
        const std::int64_t milliseconds = 1'717'200'000'000 + (step * 310) + (line % 8);
        std::string time = isoTime(milliseconds * 1000);
        time[10] = ' ';
        text += fmt::format("{},{:03} [rank{}] INFO step={} loss={:.4f} lr={:.3e} grad_norm={:.3f} memory={:.2f}GiB "
                            "tokens_per_sec={:.1f}\n",
                            time.substr(0, 19), milliseconds % 1000, line % 8, step,
                            2 + (900 / (100.0 + static_cast<double>(step))) + (0.1 * noise(line)),
                            3e-4 / (1 + (static_cast<double>(step) / 1e5)), 1 + noise(line + 1),
                            22 + (0.3 * noise(line + 2)), 12'000 + (400 * noise(line + 3)));
    }
    return text;
}

std::string sweepLog(int batchSize) {
    const double needed = 3 + (0.2 * batchSize);
    const std::string start = fmt::format("Training on cuda:0 with 24576 MiB\nbatch_size: {}\n", batchSize);
    if (needed > 24)
        return start + traceback(oomError());
    return start +
           steps(1, 30,
                 [&](int step) {
                     return fmt::format("loss={:.3f} gpu_mem={:.2f}GiB samples_per_sec={}", 3 - (0.05 * step), needed,
                                        10 * batchSize);
                 }) +
           "Training complete\n";
}

std::string scalarEvent(std::int64_t step, std::string_view tag, float value) {
    std::string event;
    {
        protozero::pbf_writer writer(event);
        writer.add_double(1, 1.7172e9 + static_cast<double>(step));
        writer.add_int64(2, step);
        protozero::pbf_writer summary(writer, 5);
        protozero::pbf_writer entry(summary, 1);
        entry.add_string(1, tag.data(), tag.size());
        entry.add_float(2, value);
    }
    return checksummed(bytesOf<std::uint64_t>(event.size())) + checksummed(event);
}

} // namespace runsleuth::test
