#include "core/base/limits.h"
#include "core/base/search.h"
#include "core/ingest/formats/formats.h"
#include "core/ingest/formats/json_documents.h"
#include "core/ingest/formats/memory_snapshot.h"
#include "core/io/pickle.h"

namespace runsleuth {

namespace {

class PickleReader final : public WholeFileReader {
public:
    explicit PickleReader(const ReadContext& context) : WholeFileReader(context, limits::pickle) {}

private:
    void read(std::string_view bytes) override {
        const PickleDocument document(bytes);
        const PickleValue& root = document.root();
        if (!readPickledFlightRecord(root, context()))
            skipFile(out().facts, "a pickle that is no memory snapshot or flight-recorder dump");
    }
};

/// Where the first of these keys is among a pickle's first bytes.
std::size_t placeOfAny(const FileHead& head, Words keys) {
    std::size_t first = std::string_view::npos;
    for (const std::string_view key : keys)
        first = std::min(first, head.bytes.substr(0, 2000).find(key));
    return first;
}
std::size_t placeOfSnapshotKey(const FileHead& head) {
    return placeOfAny(head, {"segments", "device_traces", "total_size"});
}
std::size_t placeOfFlightKey(const FileHead& head) {
    return placeOfAny(head, {"pg_config", "pg_status", "entries"});
}

bool recognises(const FileHead& head) {
    const std::string_view start = head.bytes;
    return start.size() > 2 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5 &&
           std::min(placeOfSnapshotKey(head), placeOfFlightKey(head)) != std::string_view::npos;
}

std::unique_ptr<Reader> openPickle(const ReadContext& context) {
    return placeOfSnapshotKey(context.head) < placeOfFlightKey(context.head) ? openMemorySnapshot(context)
                                                                             : openAs<PickleReader>(context);
}

} // namespace

const Format pickleFormat{.name = "pickle", .binary = true, .recognises = recognises, .open = openPickle};

} // namespace runsleuth
