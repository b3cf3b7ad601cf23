#include "core/ingest/console/line_lexer.h"

#include "core/base/strings.h"
#include "core/ingest/console/controls.h"
#include "core/ingest/console/digest.h"
#include "core/ingest/console/marks.h"
#include "core/ingest/console/setting_scanner.h"
#include "core/ingest/console/system_scanner.h"
#include "core/ingest/console/traceback_parser.h"

namespace runsleuth {

void LineLexer::lex(std::string_view raw, std::int64_t number, const FileTraits& file, Arena& arena, LexedLine& line) {
    std::string_view text = stripControls(raw, m_stripped);
    if (text.data() != raw.data())
        text = arena.keepText(text);

    text = trimRight(text);
    line.text = text;
    line.body = text;
    peelPrefixes(line, file.numbersAreRanks, file.dateOrder);
    line.number = number;
    if (!line.rank)
        line.rank = file.rank;
    const Wording& wording = wordingOf(line.body);
    line.cues = wording.cues;
    line.shape = wording.shape;
    line.gravity = severityOf(line, line.cues);
    line.metrics = m_metrics.lex({.line = line,
                                  .cues = line.cues,
                                  .skeleton = &m_skeleton,
                                  .styles = wording.styles,
                                  .dateOrder = file.dateOrder},
                                 arena);
    line.mark = markIn(line.body, line.cues);
    if (const auto row = restateJobRow(line.body))
        line.jobRow = arena.keepText(*row);
    line.mayOpenTraceback = line.cues.has(tracebackCue);
    line.mayOpenTable = mayOpenSystemTable(line.body);
    // A line of metrics is seldom asked for settings, so finding out can wait until it is.
    line.mayHoldSettings = line.metrics != nullptr || mayHoldSettings(line, line.cues);
}

const MetricLine* LineLexer::lexUnderColumns(const LexedLine& line, std::span<const std::string> columns,
                                             Arena& arena) {
    const Wording& wording = wordingOf(line.body);
    return m_metrics.lex({.line = line, .cues = line.cues, .styles = wording.styles, .columns = columns}, arena);
}

const LineLexer::Wording& LineLexer::wordingOf(std::string_view body) {
    m_skeleton.assign(body);
    return m_wordings.get(m_skeleton, [&](Wording& wording) {
        wording.cues = m_finder.find(m_skeleton, wording.styles);
        wording.shape = shapeOf(m_skeleton.text());
    });
}

} // namespace runsleuth
