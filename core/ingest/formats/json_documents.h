#pragma once

#include "core/ingest/formats/reader.h"

/// Documents that are JSON, or decode to it. Each is false where the document is of another kind.
namespace runsleuth {

struct PickleValue;

bool readNotebook(const Json& json, const ReadContext& context);
bool readRecord(const Json& json, const ReadContext& context);
bool readFlightRecord(const Json& json, const ReadContext& context);
bool readPickledFlightRecord(const PickleValue& root, const ReadContext& context);
/// What `py-spy dump --json` prints.
bool readPySpyDump(const Json& json, const ReadContext& context);

} // namespace runsleuth
