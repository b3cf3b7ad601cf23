#include "core/base/limits.h"
#include "core/base/search.h"
#include "core/ingest/formats/formats.h"
#include "core/ingest/formats/json_documents.h"
#include "core/ingest/formats/memory_snapshot.h"

namespace runsleuth {

namespace {

class PickleReader final : public WholeFileReader {
public:
    explicit PickleReader(const ReadContext& context) : WholeFileReader(context, limits::pickle) {}

private:
    void read(std::string_view bytes) override {
        const PickleDocument document(bytes);
        const PickleValue& root = document.root();
        if (root.kind == PickleValue::Kind::List || root["segments"].kind == PickleValue::Kind::List)
            readMemorySnapshot(root, out());
        else if (!readPickledFlightRecord(root, context()))
            skipFile(out().facts, "a pickle that is no memory snapshot or flight-recorder dump");
    }
};

bool recognises(const FileHead& head) {
    const std::string_view start = head.bytes.substr(0, 2000);
    return start.size() > 2 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5 &&
           containsAny(start, {"segments", "device_traces", "total_size", "pg_config", "pg_status", "entries"});
}

} // namespace

const Format pickleFormat{.name = "pickle", .binary = true, .recognises = recognises, .open = openAs<PickleReader>};

} // namespace runsleuth
