#pragma once

#include "core/model/ranks.h"
#include "widgets/models/tree_model.h"

namespace runsleuth {

/// A row for each rank, under its host, the oddest first. The key of a row is the `const RankTrack*` that it draws.
class RankModel final : public TreeModel {
public:
    enum Column : std::uint8_t { Name, Host, State, Step, StepTime, Note, Track };

    RankModel() : TreeModel({"Rank", "Host", "State", "Step", "Step time", "What happened", ""}) {}
    /// The report must outlive the rows. With `folded`, ranks that did the same are one row, which opens on their
    /// hosts.
    void setReport(const RankReport& report, bool folded);

private:
    static Row rowOf(const RankTrack& track, const std::string& name, const std::string& hosts);
    static std::vector<Row> rowsByHost(const RankReport& report, const std::vector<int>& ranks, bool expanded);
};

/// Processes by their stack, innermost call first. The key of a row is a `Viewpoint::Line`.
class StackModel final : public TreeModel {
public:
    StackModel() : TreeModel({"Where", "File"}) {}
    void setReport(const RankReport& report);

private:
    static Row rowOf(const StackGroup& group, const std::string& lead);
};

} // namespace runsleuth
