#pragma once

#include "core/base/time.h"
#include "core/report/documents.h"

#include <nlohmann/json.hpp>

/// Values as every JSON document writes them: what is not known is null.
namespace runsleuth {

template <typename T>
Document known(const std::optional<T>& value) {
    return value ? Document(*value) : Document();
}

inline Document known(const std::string& text) {
    return text.empty() ? Document() : Document(text);
}

inline Document lineNumber(std::int64_t line) {
    return line > 0 ? Document(line) : Document();
}

inline Document moment(std::int64_t time) {
    return isDated(time) ? Document(isoTime(time)) : Document();
}

template <typename Items, typename Convert>
Document listOf(const Items& items, Convert convert) {
    Document list = Document::array();
    for (const auto& item : items)
        list.push_back(convert(item));
    return list;
}

} // namespace runsleuth
