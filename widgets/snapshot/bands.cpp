#include "widgets/snapshot/bands.h"

#include "core/base/phrases.h"
#include "core/series/holders.h"
#include "widgets/kit/look.h"

namespace runsleuth {

QColor bandColour(const TraceIndex& index, std::size_t band) {
    if (band >= index.bandSites().size())
        return {0xB5AFA3};
    if (const CallSite::Kind kind = index.bandSites()[band].kind; kind != CallSite::Kind::Frame)
        return kind == CallSite::Kind::BeforeTrace ? QColor(0x9AA3AE) : QColor(0xC9CDD3);
    // Light enough for black text, and with neighbours apart in lightness as well as in hue.
    constexpr std::array<QRgb, TraceIndex::mostBands> colours{0x5BA8DE, 0xF0B840, 0x3FB896, 0xE0A3C5,
                                                              0x9C93E0, 0xF2E06B, 0xE8875A, 0xA5DDF0,
                                                              0x93B84A, 0xF5C9A8, 0xC77FA0, 0xB4E3B8};
    return {colours.at(band)};
}

QString sizeText(std::int64_t bytes) {
    return qs(readableBytes(static_cast<double>(bytes)));
}

QString frameText(const MemoryTrace& trace, std::optional<std::uint32_t> frame, std::uint32_t stack) {
    return qs(describe(siteOf(stack, frame ? &trace.frames[*frame] : nullptr)));
}

} // namespace runsleuth
