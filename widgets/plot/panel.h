#pragma once

#include "core/series/curve.h"
#include "widgets/kit/viewpoint.h"

#include <QColor>
#include <QString>

namespace runsleuth {

/// What one pair of axes shows.
struct Panel {
    struct Line {
        RunPtr run;
        std::size_t series = 0;
        double scale = 1;
        QString label;
        std::size_t colour = 0;
        int band = -1; ///< Lines of one band are drawn as their range, with any outlier picked out.
        bool dashed = false;
        CurvePtr curve;
    };
    struct Level {
        double value = 0;
        QString label;
        bool isLimit = false;
    };

    QString title;
    std::vector<Line> lines;
    std::vector<Level> levels;
    bool fromZero = false;
    std::optional<std::int64_t> partsAt;
    std::optional<std::int64_t> lastStep; ///< An axis of steps reaches this far, however early its lines end.
    QString failureLabel;
    Ruler ruler = Ruler::Step; ///< Known once its curves are read.
};

inline constexpr double bytesPerGibibyte = 1U << 30U;

/// With more ranks than this, a metric is drawn as a band.
inline constexpr std::size_t mostSeparateLines = 3;

/// One metric on all its ranks.
Panel panelOf(const RunPtr& run, const QString& name, const std::vector<std::size_t>& series);
/// Of each run, the device that it filled most. It has no lines where neither run states its memory.
Panel memoryOverlay(const RunPtr& a, const RunPtr& b);

} // namespace runsleuth
