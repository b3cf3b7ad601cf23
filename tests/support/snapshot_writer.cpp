#include "tests/support/snapshot_writer.h"

#include <limits>
#include <sstream>

namespace runsleuth::test {

namespace {

constexpr std::int64_t itemsPerBatch = 1000;
constexpr std::size_t bytesPerFrame = 65'536;
constexpr std::int64_t lengthNotKnown = -1;

} // namespace

SnapshotWriter::SnapshotWriter(std::ostream& out, Pickler pickler, const std::vector<SampleSegment>& segments)
    : m_out(out), m_isPython(pickler == Pickler::Python) {
    m_out << '\x80' << (m_isPython ? '\4' : '\2');
    beginDict();
    text("segments");
    beginList(std::ssize(segments));
    for (const SampleSegment& each : segments)
        segment(each);
    endList();
    text("device_traces");
    beginList(lengthNotKnown);
}

void SnapshotWriter::beginTrace(std::int64_t events) {
    if (m_lists.size() > 1)
        endList();
    beginList(events);
}

void SnapshotWriter::add(const SampleEvent& event) {
    constexpr std::int64_t microsecondsPerEvent = 40;
    const std::uint32_t slot = beginDict();
    text("action");
    text(event.action);
    field(event.action == "oom" ? "device_free" : "addr", event.address);
    field("size", event.bytes);
    field("stream", 0);
    field("time_us", m_time += microsecondsPerEvent);
    text("compile_context");
    if (m_isPython)
        newText("N/A");
    else
        text("N/A");
    frames(event.stack);
    endDict(slot);
    endItem();
    if (m_bytes.size() >= bytesPerFrame)
        flush();
}

void SnapshotWriter::finish(const std::string& allocatorSettings) {
    while (!m_lists.empty())
        endList();
    text("allocator_settings");
    const std::uint32_t slot = beginDict();
    text("PYTORCH_CUDA_ALLOC_CONF");
    text(allocatorSettings);
    field("max_split_size", -1);
    endDict(slot);
    m_bytes += "u.";
    flush();
}

void SnapshotWriter::segment(const SampleSegment& segment) {
    std::int64_t total = 0;
    for (const SampleBlock& block : segment.blocks)
        total += block.bytes;
    const std::uint32_t slot = beginDict();
    field("device", segment.device);
    field("address", segment.address);
    field("total_size", total);
    field("stream", 0);
    text("segment_pool_id");
    number(0);
    number(0);
    put('\x86');
    text("is_expandable");
    put(segment.isExpandable ? '\x88' : '\x89');
    frames({});
    text("blocks");
    beginList(std::ssize(segment.blocks));
    for (std::int64_t address = segment.address; const SampleBlock& block : segment.blocks) {
        const std::uint32_t blockSlot = beginDict();
        field("address", address);
        field("size", block.bytes);
        field("requested_size", block.bytes);
        text("state");
        text(block.state);
        frames(block.stack);
        endDict(blockSlot);
        endItem();
        address += block.bytes;
    }
    endList();
    endDict(slot);
    endItem();
}

void SnapshotWriter::frames(const SampleStack& stack) {
    text("frames");
    beginList(std::ssize(stack));
    for (const SampleFrame* frame : stack) {
        if (const auto known = m_frames.find(frame); known != m_frames.end()) {
            recall(known->second);
        } else {
            const std::uint32_t slot = beginDict();
            text("name");
            text(frame->function);
            text("filename");
            text(frame->file);
            field("line", frame->line);
            m_frames[frame] = endDict(slot);
        }
        endItem();
    }
    endList();
}

void SnapshotWriter::put(char opcode, std::uint64_t argument, int width) {
    m_bytes += opcode;
    for (; width > 0; --width, argument >>= 8U)
        m_bytes += static_cast<char>(argument);
}

std::uint32_t SnapshotWriter::memoise() {
    if (m_isPython)
        put('\x94');
    else
        put(m_slots < 256 ? 'q' : 'r', m_slots, m_slots < 256 ? 1 : 4);
    return m_slots++;
}

void SnapshotWriter::recall(std::uint32_t slot) {
    put(slot < 256 ? 'h' : 'j', slot, slot < 256 ? 1 : 4);
}

void SnapshotWriter::number(std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    if (bits < 65'536)
        return put(bits < 256 ? 'K' : 'M', bits, bits < 256 ? 1 : 2);
    if (value <= std::numeric_limits<std::int32_t>::max())
        return put('J', bits, 4);
    int width = m_isPython ? 5 : 8;
    while (width < 8 && (bits >> ((8 * width) - 1)) != 0)
        ++width;
    put('\x8a');
    put(static_cast<char>(width), bits, width);
}

std::uint32_t SnapshotWriter::newText(const std::string& value) {
    const bool isShort = m_isPython && value.size() < 256;
    put(isShort ? '\x8c' : 'X', value.size(), isShort ? 1 : 4);
    m_bytes += value;
    return memoise();
}

void SnapshotWriter::text(const std::string& value) {
    if (const auto known = m_texts.find(value); known != m_texts.end())
        recall(known->second);
    else
        m_texts[value] = newText(value);
}

void SnapshotWriter::field(const std::string& key, std::int64_t value) {
    text(key);
    number(value);
}

std::uint32_t SnapshotWriter::beginDict() {
    put('}');
    const std::uint32_t slot = m_isPython ? memoise() : 0;
    put('(');
    return slot;
}

std::uint32_t SnapshotWriter::endDict(std::uint32_t slot) {
    put('u');
    return m_isPython ? slot : memoise();
}

void SnapshotWriter::beginList(std::int64_t length) {
    m_lists.push_back({.length = length});
    put(']');
    if (m_isPython)
        memoise();
    if (!m_isPython || (length != 0 && length != 1))
        put('(');
}

void SnapshotWriter::endItem() {
    OpenList& list = m_lists.back();
    ++list.written;
    if (list.written % itemsPerBatch == 0 && m_isPython && list.written < list.length)
        m_bytes += "e(";
}

void SnapshotWriter::endList() {
    const std::int64_t length = m_lists.back().length;
    m_lists.pop_back();
    if (!m_isPython || length != 0)
        put(m_isPython && length == 1 ? 'a' : 'e');
    if (!m_isPython)
        memoise();
}

void SnapshotWriter::flush() {
    std::string frame;
    frame.swap(m_bytes);
    if (m_isPython)
        put('\x95', frame.size(), 8);
    m_out << m_bytes << frame;
    m_bytes.clear();
}

std::string snapshotOf(Pickler pickler, const std::vector<SampleSegment>& segments,
                       const std::vector<std::vector<SampleEvent>>& traces, const std::string& allocatorSettings) {
    std::ostringstream out;
    SnapshotWriter writer(out, pickler, segments);
    for (const std::vector<SampleEvent>& trace : traces) {
        writer.beginTrace(std::ssize(trace));
        for (const SampleEvent& event : trace)
            writer.add(event);
    }
    writer.finish(allocatorSettings);
    return out.str();
}

} // namespace runsleuth::test
