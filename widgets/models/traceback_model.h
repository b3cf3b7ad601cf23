#pragma once

#include "core/model/diagnosis.h"
#include "widgets/kit/viewpoint.h"
#include "widgets/models/tree_model.h"

namespace runsleuth {

/// Each distinct traceback as a tree: the root marked, own code in front, library frames folded.
class TracebackModel final : public TreeModel {
public:
    /// The key of a row.
    struct Item {
        Viewpoint::Line line; ///< Its number is 0 for a row that has no line of its own.
        QString fullText;
        bool isFrame = false;
        bool hasSource = false; ///< A frame that opens on its lines.
        QString sourceHtml;     ///< For one of those lines.
        bool isFailingLine = false;
        std::string onDisk; ///< What "Open in editor" opens from this row, at the next.
        int sourceLine = 0;
    };

    TracebackModel() : TreeModel({"Exception or frame", "Message or source"}) {}
    void setGroups(const std::vector<TracebackGroup>& groups, const Code& code = {});
};

} // namespace runsleuth
