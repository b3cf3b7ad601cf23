#pragma once

#include <QLabel>

#include <map>

namespace runsleuth {

/// Remembers its heights. Layouts ask for them dozens of times while a page appears, and QLabel would shape its text
/// anew each time.
class WrappedLabel final : public QLabel {
public:
    WrappedLabel();

    [[nodiscard]] int heightForWidth(int width) const override;

private:
    /// All that a height depends on besides the width. QLabel does not tell of a change to most of it.
    struct Look {
        QString text;
        QFont font;
        QMargins margins;
        int indent = 0;
        bool wraps = false;

        bool operator==(const Look&) const = default;
    };
    mutable Look m_measured;
    mutable std::map<int, int> m_heightByWidth;
};

} // namespace runsleuth
