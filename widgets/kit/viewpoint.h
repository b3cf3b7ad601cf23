#pragma once

#include <QObject>

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace runsleuth {

/// What a plot's horizontal axis measures. Only plots along the same ruler can share a zoom or a cursor.
enum class Ruler : std::uint8_t { Step, Epoch, Elapsed, Wall, TraceEvent, SampleNumber, BatchSize };

/// Where the user is looking: the selected line, the cursor and the zoom. The views of a page share one.
class Viewpoint final : public QObject {
    Q_OBJECT

public:
    struct Line {
        std::string file;
        std::int64_t number = 0;
    };
    struct Range {
        double from = 0;
        double to = 1;

        [[nodiscard]] double width() const { return to - from; }
        [[nodiscard]] double centre() const { return from + (width() / 2); }
        bool operator==(const Range&) const = default;
    };
    using Zooms = std::map<Ruler, Range>;

    using QObject::QObject;

    [[nodiscard]] const std::optional<Line>& selection() const { return m_selection; }
    /// Announced even where the line was selected already, since it may have scrolled out of sight.
    void select(std::optional<Line> line);

    /// The one rank whose lines the log shows; nothing for all.
    [[nodiscard]] std::optional<int> rank() const { return m_rank; }
    /// Announced even where it is the same.
    void setRank(std::optional<int> rank);

    [[nodiscard]] std::optional<double> cursor(Ruler ruler) const;
    void moveCursor(Ruler ruler, double x);

    /// Nothing where the whole is shown.
    [[nodiscard]] std::optional<Range> zoom(Ruler ruler) const;
    [[nodiscard]] const Zooms& zooms() const { return m_zooms; }
    void setZoom(Ruler ruler, std::optional<Range> range);

    /// For another subject. Nothing is announced, since every view is about to be filled anew.
    void clear();

Q_SIGNALS:
    void selectionChanged();
    void rankChanged();
    void cursorMoved(runsleuth::Ruler ruler, double x);
    void zoomChanged(runsleuth::Ruler ruler);

private:
    std::optional<Line> m_selection;
    std::optional<int> m_rank;
    std::map<Ruler, double> m_cursors;
    Zooms m_zooms;
};

} // namespace runsleuth
