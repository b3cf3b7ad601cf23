#include "core/report/opinion.h"

#include "core/report/run_sections.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace runsleuth {

namespace {

using Kind = Span::Kind;

Spans plain(std::string text, Kind kind = Kind::Text) {
    return {{.kind = kind, .text = std::move(text)}};
}

void addDoubt(Section& section, const std::string& doubt) {
    section.paragraph(plain("Doubt:", Kind::Strong) + plain(" " + doubt + "."), true);
}

bool hasGoneOn(const Run& run) {
    return run.opinion && run.opinion->statusThen != run.status;
}

} // namespace

std::string labelOfOpinion(const Run& run) {
    return fmt::format("From {}. This is a language model's opinion, and no proof.{}", run.opinion.value().model,
                       hasGoneOn(run) ? " The run has gone on since it was asked." : "");
}

Section opinionSection(const Run& run, bool numbered) {
    Section section{.id = "opinion", .title = "Second opinion"};
    if (!run.opinion)
        return section;
    const Opinion& opinion = *run.opinion;
    section.paragraph(plain(labelOfOpinion(run), Kind::Faint));
    section.paragraph(plain(titleOfCause(opinion.cause), Kind::Strong) +
                      plain(" (" + opinion.cause + ")", Kind::Faint));
    section.paragraph(plain(opinion.summary));
    for (const Citation& cited : opinion.evidence) {
        section.paragraph(plain(placeOf(Evidence{.file = cited.file, .line = cited.line}) +
                                    (cited.doubt.empty() ? " (found there)" : ""),
                                Kind::Faint));
        section.code(cited.text, true);
        if (!cited.doubt.empty())
            addDoubt(section, cited.doubt);
    }
    int number = 0;
    for (const OpinionFix& fix : opinion.fixes) {
        section.paragraph(numbered ? plain(fmt::format("{}. {}", ++number, fix.title), Kind::Strong)
                                   : plain(fix.title, Kind::Strong) + plain(" (" + fix.id + ")", Kind::Faint));
        // Its line breaks may be those of code.
        if (fix.how.find('\n') == std::string::npos)
            section.paragraph(plain(fix.how), true);
        else
            section.code(fix.how, true);
        for (const std::string& doubt : fix.doubts)
            addDoubt(section, doubt);
    }
    return section;
}

Document documentOfOpinion(const Run& run) {
    if (!run.opinion)
        return {};
    const Opinion& opinion = *run.opinion;
    Document evidence = Document::array();
    for (const Citation& cited : opinion.evidence)
        evidence.push_back({{"file", cited.file},
                            {"line", cited.line > 0 ? Document(cited.line) : Document()},
                            {"text", cited.text},
                            {"checked", cited.doubt.empty()},
                            {"doubt", cited.doubt.empty() ? Document() : Document(cited.doubt)}});
    Document fixes = Document::array();
    for (const OpinionFix& fix : opinion.fixes)
        fixes.push_back({{"id", fix.id}, {"title", fix.title}, {"how", fix.how}, {"doubts", fix.doubts}});
    return {{"model", opinion.model},
            {"time", isDated(opinion.time) ? Document(isoTime(opinion.time)) : Document()},
            {"outdated", hasGoneOn(run)},
            {"cause", opinion.cause},
            {"summary", opinion.summary},
            {"evidence", evidence},
            {"fixes", fixes}};
}

} // namespace runsleuth
