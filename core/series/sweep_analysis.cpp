#include "core/series/sweep_analysis.h"

#include "core/base/numbers.h"
#include "core/base/paths.h"
#include "core/series/profile.h"

#include <bit>

namespace runsleuth {

namespace {

using Outcome = Trial::Outcome;
using Points = std::vector<std::pair<double, double>>;

/// A larger batch is seldom slower at all, and a longer sequence at most halves the tokens a second when it doubles.
constexpr double cliffByBatch = 0.8;
constexpr double cliffByLength = 0.45;
/// Runs of one size differ in speed by about this much.
constexpr double sameSpeed = 0.98;
/// Of the device. The CUDA context, NCCL's buffers and a slightly longer batch are not in what a log counts.
constexpr double leastHeadroom = 0.03;
/// Of the device: the same with fragmentation, for a fit through three sizes or more, and through two.
constexpr double unseenShare = 0.04;
constexpr double unseenShareOfTwo = 0.08;
constexpr double leastExplained = 0.9;
/// A bend counts where it removes a scatter of this share of the peak.
constexpr double leastBend = 0.005;
/// A line says little further beyond the sizes that it was fitted to than this many times their range.
constexpr double furthestReach = 20;
/// A fit whose limit lies this far past a size that ran out describes something else.
constexpr double furthestPastOom = 1.5;

std::vector<const Trial*> passedAt(const SweepGroup& group, std::int64_t size) {
    std::vector<const Trial*> trials;
    for (const Trial& trial : group.trials)
        if (trial.outcome == Outcome::Passed && group.sizeOf(trial) == size)
            trials.push_back(&trial);
    return trials;
}

std::set<std::int64_t> sizesWith(const SweepGroup& group, Outcome outcome) {
    std::set<std::int64_t> sizes;
    for (const Trial& trial : group.trials)
        if (const std::optional<std::int64_t> size = group.sizeOf(trial); size && trial.outcome == outcome)
            sizes.insert(*size);
    return sizes;
}

std::optional<double> headroomAt(const SweepGroup& group, std::int64_t size) {
    std::optional<double> peak;
    for (const Trial* trial : passedAt(group, size))
        peak = std::max(peak, trial->peakBytes);
    return peak && group.capacityBytes ? std::optional(std::max(0.0, *group.capacityBytes - *peak)) : std::nullopt;
}

std::optional<std::int64_t> cliffOf(const SweepGroup& group) {
    std::optional<double> before;
    std::int64_t sizeBefore = 0;
    for (const std::int64_t size : sizesWith(group, Outcome::Passed)) {
        const std::optional<double> speed = throughputAt(group, size);
        const double doublings =
            sizeBefore > 0 ? std::log2(static_cast<double>(size) / static_cast<double>(sizeBefore)) : 0;
        const double least =
            group.isByLength() ? std::min(cliffByBatch, std::pow(cliffByLength, doublings)) : cliffByBatch;
        if (std::ranges::any_of(passedAt(group, size), &Trial::retriedAllocations) ||
            (speed && before && *speed < least * *before))
            return size;
        if (speed && (group.isByLength() || speed > before)) {
            before = speed;
            sizeBefore = size;
        }
    }
    return std::nullopt;
}

/// The least-squares parabola, where it bends upwards and fits clearly better than the line.
void bend(MemoryFit& fit, const Points& points, const Line& line) {
    Points squares;
    for (const auto& [size, bytes] : points)
        squares.emplace_back(size, size * size);
    const Line ofSquares = fitLine(squares);
    Points left;
    for (const auto& [size, bytes] : points)
        left.emplace_back((size * size) - ofSquares.intercept - (ofSquares.slope * size),
                          bytes - line.intercept - (line.slope * size));
    const Line ofLeft = fitLine(left);
    if (ofLeft.slope <= 0 || ofLeft.explained < leastExplained || line.scatter < leastBend * fit.at(fit.largest))
        return;
    fit.bytesPerSquare = ofLeft.slope;
    fit.bytesPerSample -= ofLeft.slope * ofSquares.slope;
    fit.fixedBytes -= ofLeft.slope * ofSquares.intercept;
    fit.scatterBytes = ofLeft.scatter;
}

/// Past a cliff the allocator gives memory back, so the peak there is no measure of the need.
std::optional<MemoryFit> fitOf(const SweepGroup& group) {
    Points points;
    std::set<double> sizes;
    for (const Trial& trial : group.trials) {
        const std::optional<std::int64_t> size = group.sizeOf(trial);
        if (trial.outcome == Outcome::Passed && size && trial.peakBytes && (!group.cliff || size < group.cliff)) {
            points.emplace_back(static_cast<double>(*size), *trial.peakBytes);
            sizes.insert(static_cast<double>(*size));
        }
    }
    const Line line = fitLine(points);
    if (sizes.size() < 2 || line.slope <= 0 || line.explained < leastExplained)
        return std::nullopt;
    MemoryFit fit{.fixedBytes = line.intercept,
                  .bytesPerSample = line.slope,
                  .smallest = *sizes.begin(),
                  .largest = *sizes.rbegin(),
                  .scatterBytes = line.scatter,
                  .unseenBytes = (sizes.size() == 2 ? unseenShareOfTwo : unseenShare) * group.capacityBytes.value_or(0),
                  .mayBend = group.isByLength() && sizes.size() == 2};
    if (group.isByLength() && sizes.size() > 2)
        bend(fit, points, line);
    return fit;
}

/// The largest size between the two at which a rising curve is within the capacity, or else the smaller.
template <typename Curve>
std::int64_t lastWithin(const Curve& bytesAt, double capacity, std::int64_t from, std::int64_t to) {
    while (from < to) {
        const std::int64_t middle = to - ((to - from) / 2);
        if (bytesAt(static_cast<double>(middle)) <= capacity)
            from = middle;
        else
            to = middle - 1;
    }
    return from;
}

std::optional<Prediction> predictionOf(const SweepGroup& group) {
    if (!group.fit || !group.capacityBytes || !group.largestPassed || group.cliff ||
        (group.smallestOom && group.smallestOom <= group.largestPassed))
        return std::nullopt;
    const MemoryFit& fit = *group.fit;
    const std::int64_t passed = *group.largestPassed;
    double reach = static_cast<double>(passed) + (furthestReach * (fit.largest - fit.smallest));
    if (group.smallestOom)
        reach = std::min(reach, furthestPastOom * static_cast<double>(*group.smallestOom));
    if (fit.at(reach) < *group.capacityBytes)
        return std::nullopt;
    const std::int64_t last =
        group.smallestOom ? *group.smallestOom - 1 : wholeNumber(std::floor(reach)).value_or(passed);
    const auto limitOf = [&](double (MemoryFit::*curve)(double) const) {
        return lastWithin([&](double size) { return (fit.*curve)(size); }, *group.capacityBytes, passed, last);
    };
    return Prediction{
        .largest = limitOf(&MemoryFit::at), .low = limitOf(&MemoryFit::highAt), .high = limitOf(&MemoryFit::lowAt)};
}

/// Those that passed below any cliff and any size that ran out.
std::vector<std::int64_t> soundSizes(const SweepGroup& group) {
    std::vector<std::int64_t> sizes;
    for (const std::int64_t size : sizesWith(group, Outcome::Passed))
        if ((!group.cliff || size < group.cliff) && (!group.smallestOom || size < group.smallestOom))
            sizes.push_back(size);
    return sizes;
}

/// Of the sizes with headroom: the longest sequence, or the smallest batch that is as fast as any.
std::optional<std::int64_t> sizeToUse(const SweepGroup& group) {
    std::vector<std::int64_t> sizes = soundSizes(group);
    if (sizes.empty())
        return std::nullopt;
    const std::int64_t smallest = sizes.front();
    std::erase_if(sizes, [&](std::int64_t size) {
        const std::optional<double> headroom = headroomAt(group, size);
        return headroom && *headroom < leastHeadroom * group.capacityBytes.value_or(0);
    });
    if (sizes.empty())
        return smallest;
    std::optional<double> best;
    for (const std::int64_t size : sizes)
        best = std::max(best, throughputAt(group, size));
    if (group.isByLength() || !throughputAt(group, sizes.back()))
        return sizes.back();
    return *std::ranges::find_if(
        sizes, [&](std::int64_t size) { return throughputAt(group, size) >= sameSpeed * best.value_or(0); });
}

std::optional<std::int64_t> globalBatchAt(const SweepGroup& group, std::int64_t size) {
    for (const Trial& trial : group.trials)
        if (group.sizeOf(trial) == size && trial.globalBatch)
            return trial.globalBatch;
    return std::nullopt;
}

void recommend(SweepGroup& group) {
    const std::optional<std::int64_t> size = sizeToUse(group);
    if (!size)
        return;
    Recommendation advice{.size = *size,
                          .replaces = *size,
                          .globalBatch = globalBatchAt(group, *size),
                          .headroomBytes = headroomAt(group, *size)};
    group.recommendation = advice;
    if (group.isByLength() || !group.smallestOom)
        return;
    // Where the runs kept their global batch already, there is nothing to make up for.
    const std::int64_t wanted = *group.smallestOom;
    const std::optional<std::int64_t> global = globalBatchAt(group, wanted);
    if (global && global == advice.globalBatch)
        return;
    std::int64_t divisor = *size;
    while (wanted % divisor != 0)
        --divisor;
    advice = {.size = divisor,
              .accumulation = wanted / divisor,
              .replaces = wanted,
              .globalBatch = global,
              .headroomBytes = headroomAt(group, divisor)};
    (divisor == *size ? group.recommendation : group.sameGlobalBatch) = advice;
}

/// Down to a size as people choose them, such as 96, 104 or 136, where that stays above the other.
std::int64_t rounded(std::int64_t size, std::int64_t above = 0) {
    constexpr int keptBits = 4;
    const int dropped = std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size))) - keptBits);
    for (auto grain = static_cast<std::int64_t>(std::exp2(dropped)); grain > 1; grain /= 2)
        if (size / grain * grain > above)
            return size / grain * grain;
    return size;
}

std::optional<std::int64_t> nextToTry(const SweepGroup& group) {
    const std::vector<std::int64_t> sound = soundSizes(group);
    const std::optional<std::int64_t> bound = group.cliff && group.smallestOom
                                                  ? std::min(group.cliff, group.smallestOom)
                                                  : std::max(group.cliff, group.smallestOom);
    if (sound.empty() || !group.recommendation)
        return bound > 1 && group.batchSizeMatters != false ? std::optional(*bound / 2) : std::nullopt;
    const std::int64_t size = group.recommendation->size;
    // Larger ones were tried, and were no better. Where the smallest was the best, a smaller one may be as good.
    if (size < sound.back())
        return size == sound.front() && size > 1 ? std::optional(rounded(size * 3 / 4)) : std::nullopt;
    std::int64_t next = bound ? (size + *bound) / 2 : 2 * size;
    if (group.prediction)
        next = group.prediction->low;
    else if (!bound && headroomAt(group, size) && headroomAt(group, size) < group.capacityBytes.value_or(0) / 2)
        // Were all of its memory to grow with the size, this would still fit.
        next = wholeNumber(std::floor(static_cast<double>(size) * (1 - leastHeadroom) /
                                      (1 - (headroomAt(group, size).value_or(0) / group.capacityBytes.value_or(1)))))
                   .value_or(size);
    return next > size ? std::optional(rounded(next, size)) : std::nullopt;
}

/// False where sizes far apart both trained for long and then ran out, and nothing smaller passed.
std::optional<bool> sizeMatters(const SweepGroup& group) {
    constexpr std::int64_t farApart = 4;
    std::vector<std::int64_t> late;
    for (const Trial& trial : group.trials)
        if (const auto size = group.sizeOf(trial);
            size && trial.outcome == Outcome::OutOfMemory && trial.steps >= stepsThatPass)
            late.push_back(*size);
    const std::set<std::int64_t> passed = sizesWith(group, Outcome::Passed);
    if (!late.empty() && late.back() >= farApart * late.front() && (passed.empty() || *passed.begin() >= late.front()))
        return false;
    if (group.largestPassed && (group.smallestOom > group.largestPassed || (group.fit && !group.smallestOom)))
        return true;
    return std::nullopt;
}

} // namespace

std::optional<double> throughputAt(const SweepGroup& group, std::int64_t size) {
    std::vector<double> speeds;
    for (const Trial* trial : passedAt(group, size))
        if (const std::optional<double> speed = group.throughputOf(*trial))
            speeds.push_back(*speed);
    return speeds.empty() ? std::nullopt : std::optional(median(std::move(speeds)));
}

SweepGroup analysed(SweepGroup group) {
    std::ranges::stable_sort(group.trials, [&](const Trial& a, const Trial& b) {
        return group.sizeOf(a) == group.sizeOf(b) ? naturalLess(a.name, b.name) : group.sizeOf(a) < group.sizeOf(b);
    });
    for (const Trial& trial : group.trials)
        if (trial.capacityBytes)
            group.capacityBytes = std::min(group.capacityBytes.value_or(*trial.capacityBytes), *trial.capacityBytes);
    if (const std::set<std::int64_t> passed = sizesWith(group, Outcome::Passed); !passed.empty())
        group.largestPassed = *passed.rbegin();
    if (const std::set<std::int64_t> ooms = sizesWith(group, Outcome::OutOfMemory); !ooms.empty())
        group.smallestOom = *ooms.begin();
    group.cliff = cliffOf(group);
    group.fit = fitOf(group);
    group.prediction = predictionOf(group);
    group.batchSizeMatters = sizeMatters(group);
    recommend(group);
    group.nextToTry = nextToTry(group);
    return group;
}

} // namespace runsleuth
