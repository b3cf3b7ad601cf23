#include "widgets/models/run_list_model.h"

#include "core/base/paths.h"
#include "core/report/activity.h"
#include "widgets/kit/look.h"

namespace runsleuth {

void RunListModel::setRuns(std::vector<RunEntry> runs) {
    beginResetModel();
    m_runs = std::move(runs);
    m_namesakes.clear();
    m_icons.clear();
    for (const RunEntry& run : m_runs) {
        ++m_namesakes[run.name];
        if (QIcon& icon = m_icons[{run.status, !run.cause.empty()}]; icon.isNull())
            icon = iconOf(run.status, !run.cause.empty());
    }
    endResetModel();
}

int RunListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_runs.size());
}

QString RunListModel::captionOf(const RunEntry& run) const {
    const std::string folder = m_namesakes.at(run.name) > 1 ? std::string(baseName(folderOf(run.path))) + "/" : "";
    return qs(folder + run.name).simplified() + QChar::LineSeparator +
           qs(stateInWords(run, currentTime()) + (run.cause.empty() ? "" : " · " + run.cause) +
              (run.isKept ? "" : " · on show"));
}

QVariant RunListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const RunEntry& run = m_runs.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return captionOf(run);
    case Qt::ToolTipRole:
        return QString(escaped(addressOf(run)) + "<br>" + withCode(run.summary));
    case Qt::DecorationRole:
        return m_icons.at({run.status, !run.cause.empty()});
    default:
        return {};
    }
}

} // namespace runsleuth
