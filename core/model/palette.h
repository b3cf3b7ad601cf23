#pragma once

#include <array>
#include <cstdint>

namespace runsleuth {

/// Okabe and Ito's colours, which stay apart under colour blindness, less those that vanish on white or on black.
constexpr std::uint32_t seriesColour(std::size_t index) {
    constexpr std::array<std::uint32_t, 6> colours{0x1F87CC, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0x8F8F8F};
    return colours.at(index % colours.size());
}
/// Sixteen that can be read on white and on black, so that the ranks of two hosts all differ.
constexpr std::uint32_t rankColour(int rank) {
    constexpr std::array<std::uint32_t, 16> colours{0x1F87CC, 0xD99000, 0x009E73, 0xCC79A7, 0x8A6FDF, 0x8FA31E,
                                                    0xE0604A, 0x2BB3C0, 0xA9744F, 0x5C7CFA, 0xD6479B, 0x4CB050,
                                                    0xB8A060, 0xB455D4, 0x6F97A8, 0xF08080};
    return colours.at(static_cast<std::size_t>(rank) % colours.size());
}
inline constexpr std::uint32_t alarmColour = 0xD55E00;

} // namespace runsleuth
