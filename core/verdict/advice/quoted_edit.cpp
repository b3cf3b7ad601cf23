#include "core/verdict/advice/quoted_edit.h"

#include "core/base/search.h"
#include "core/base/strings.h"

#include <fmt/core.h>

namespace runsleuth {

namespace {

bool isUsable(const Quotation& written) {
    return written.valueLength > 0 && written.valueStart < written.text.size();
}

std::string diffWith(const Quotation& written, const std::string& value) {
    const std::string changed = std::string(written.text).replace(written.valueStart, written.valueLength, value);
    return fmt::format("- {}\n+ {}", written.text, trimRight(changed));
}

} // namespace

const ScriptArgument* argumentFor(const RunOption& option, const AttemptFacts& attempt) {
    if (attempt.script == nullptr)
        return nullptr;
    const std::vector<ScriptArgument>& arguments = attempt.script->arguments;
    auto found = std::ranges::find(arguments, replaceAll(option.option.name, "-", "_"), &ScriptArgument::key);
    if (option.setting == nullptr)
        return found == arguments.end() ? nullptr : &*found;
    const auto& [key, entry] = *option.setting;
    for (const std::string_view name : {std::string_view(key), afterLast(key, '.')})
        found = found == arguments.end() ? std::ranges::find(arguments, name, &ScriptArgument::key) : found;
    return found != arguments.end() && (!found->value || isSameValue(entry.value, found->value->text)) ? &*found
                                                                                                       : nullptr;
}

std::string diffOf(const ScriptArgument& argument, const std::string& to) {
    Quotation written = argument.written;
    if (!isUsable(written))
        return {};
    const std::string old = written.text.substr(written.valueStart, written.valueLength);
    if (!argument.isBareFlag)
        return diffWith(written, spelledLike(old, to));
    if (!isOneOf(to, {"absent", "false"}))
        return isOneOf(to, {"present", "true"}) ? "" : diffWith(written, old + " " + to);
    if (const std::string line = collapseSpaces(written.text); line == old || line == old + " \\")
        return "- " + written.text;
    written.valueLength += charAt(written.text, written.valueStart + written.valueLength) == ' ' ? 1 : 0;
    return diffWith(written, "");
}

std::string diffOf(const Config::value_type& setting, const std::string& spelled, const Records& records) {
    const FileFacts* file = records.file(setting.second.file);
    if (file == nullptr)
        return {};
    const auto found = std::ranges::find(file->settings, setting.first, &Setting::key);
    return found != file->settings.end() && isUsable(found->written) ? diffWith(found->written, spelled) : "";
}

} // namespace runsleuth
