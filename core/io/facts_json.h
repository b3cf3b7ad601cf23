#pragma once

#include "core/model/facts.h"

#include <nlohmann/json.hpp>

/// How facts are stored. The field names are part of the library's format: add to them, and rename none.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::optional<T>& value) {
        value = in.is_null() ? std::nullopt : std::optional<T>(in.get<T>());
    }
};

#define RUNSLEUTH_READ_FIELD(field)                                                                                    \
    if (const auto found = in.find(#field); found != in.end())                                                         \
        found->get_to(value.field);
#define RUNSLEUTH_WRITE_FIELD(field) out[#field] = value.field;
#define RUNSLEUTH_FIELDS(Type, ...)                                                                                    \
    void to_json(nlohmann::json& out, const Type& value) {                                                             \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(RUNSLEUTH_WRITE_FIELD, __VA_ARGS__))                                  \
    }                                                                                                                  \
    void from_json(const nlohmann::json& in, Type& value) {                                                            \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(RUNSLEUTH_READ_FIELD, __VA_ARGS__))                                   \
    }

namespace runsleuth {

void to_json(nlohmann::json& out, const Position& value);
void from_json(const nlohmann::json& in, Position& value);
void to_json(nlohmann::json& out, const NotedLine& value);
void from_json(const nlohmann::json& in, NotedLine& value);
void to_json(nlohmann::json& out, const Frame& value);
void from_json(const nlohmann::json& in, Frame& value);
void to_json(nlohmann::json& out, const RankExit& value);
void from_json(const nlohmann::json& in, RankExit& value);
void to_json(nlohmann::json& out, const StackDump& value);
void from_json(const nlohmann::json& in, StackDump& value);
void to_json(nlohmann::json& out, const Traceback& value);
void from_json(const nlohmann::json& in, Traceback& value);
void to_json(nlohmann::json& out, const Code& value);
void from_json(const nlohmann::json& in, Code& value);
void to_json(nlohmann::json& out, const FileFacts& value);
void from_json(const nlohmann::json& in, FileFacts& value);

} // namespace runsleuth
