#pragma once

#include "core/model/memory.h"

#include <QWidget>

namespace runsleuth {

/// The parts of one device's memory side by side, against its capacity, with a key.
class ShareBar final : public QWidget {
public:
    explicit ShareBar(const QString& name);
    /// What the device held, beside the request that failed.
    void showOom(const OomFigures& oom);
    void showBudget(const MemoryBudget& budget, std::optional<double> capacity);

    [[nodiscard]] int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void setShares(std::vector<MemoryShare> shares, std::optional<double> capacity, const QString& capacityName);
    /// Where the key of each share begins.
    [[nodiscard]] std::vector<QPoint> keysIn(int width) const;

    std::vector<MemoryShare> m_shares;
    double m_capacity = 0;
    QString m_capacityLabel;
};

} // namespace runsleuth
