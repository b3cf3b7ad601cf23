#pragma once

#include "core/model/opinion.h"
#include "core/report/brief.h"

/// What a model is asked, and the form of its answer.
namespace runsleuth {

/// All the text that is sent.
struct Question {
    std::string instructions;
    AssistantBrief brief;

    /// As one text, for a command and for the user to read.
    [[nodiscard]] std::string text() const { return instructions + "\n" + brief.text; }
};

Question questionAbout(AssistantBrief brief);
/// The JSON Schema of the answer. Every list and string has a bound, so that a model that rambles still ends.
std::string answerSchema();

/// From the last JSON object of that form in the text, with nothing checked yet. Throws Error where there is none.
Opinion opinionIn(std::string_view answer);

} // namespace runsleuth
