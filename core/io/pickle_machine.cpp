#include "core/io/pickle_machine.h"

#include "core/base/errors.h"
#include "core/base/limits.h"
#include "core/base/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace runsleuth {

/// The opcodes, under the names that Python's pickletools gives them.
enum class PickleMachine::Op : std::uint8_t {
    Mark = '(',
    Stop = '.',
    Pop = '0',
    PopMark = '1',
    Dup = '2',
    BinBytes = 'B',
    ShortBinBytes = 'C',
    BinFloat = 'G',
    BinInt = 'J',
    BinInt1 = 'K',
    BinInt2 = 'M',
    None = 'N',
    BinPersId = 'Q',
    Reduce = 'R',
    BinString = 'T',
    ShortBinString = 'U',
    BinUnicode = 'X',
    EmptyTuple = ')',
    EmptyList = ']',
    EmptyDict = '}',
    Append = 'a',
    Build = 'b',
    Global = 'c',
    Dict = 'd',
    Appends = 'e',
    BinGet = 'h',
    LongBinGet = 'j',
    List = 'l',
    BinPut = 'q',
    LongBinPut = 'r',
    SetItem = 's',
    Tuple = 't',
    SetItems = 'u',
    Proto = 0x80,
    NewObj = 0x81,
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    NewTrue = 0x88,
    NewFalse = 0x89,
    Long1 = 0x8a,
    Long4 = 0x8b,
    ShortBinUnicode = 0x8c,
    BinUnicode8 = 0x8d,
    BinBytes8 = 0x8e,
    EmptySet = 0x8f,
    AddItems = 0x90,
    FrozenSet = 0x91,
    NewObjEx = 0x92,
    StackGlobal = 0x93,
    Memoize = 0x94,
    Frame = 0x95,
    ByteArray8 = 0x96,
};

namespace {

constexpr PickleHandle unsetSlot = ~PickleHandle{0};
/// A slot takes four bytes, so this keeps the memo under 2 GB. Python fills about 50 million for each GB that it
/// writes.
constexpr std::uint64_t mostMemoSlots = 500'000'000;
constexpr std::size_t incomplete = std::string_view::npos;

/// What follows an opcode: `width` bytes, which are its argument or else the length of that.
struct Layout {
    std::uint8_t width = 0;
    bool isLength = false;
};

template <typename Op>
constexpr std::array<Layout, 256> layoutsOf() {
    std::array<Layout, 256> layouts{};
    const auto set = [&](std::initializer_list<Op> opcodes, Layout layout) {
        for (const Op opcode : opcodes)
            layouts[static_cast<std::size_t>(opcode)] = layout;
    };
    set({Op::BinInt1, Op::BinGet, Op::BinPut, Op::Proto}, {.width = 1});
    set({Op::BinInt2}, {.width = 2});
    set({Op::BinInt, Op::LongBinGet, Op::LongBinPut}, {.width = 4});
    set({Op::BinFloat, Op::Frame}, {.width = 8});
    set({Op::Long1, Op::ShortBinUnicode, Op::ShortBinString, Op::ShortBinBytes}, {.width = 1, .isLength = true});
    set({Op::Long4, Op::BinUnicode, Op::BinString, Op::BinBytes}, {.width = 4, .isLength = true});
    set({Op::BinUnicode8, Op::BinBytes8, Op::ByteArray8}, {.width = 8, .isLength = true});
    return layouts;
}

template <typename Number>
Number load(const char* bytes) {
    static_assert(std::endian::native == std::endian::little);
    Number number{};
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

/// Addresses take nine bytes with their sign; the low eight identify them.
std::uint64_t unsignedLittle(std::string_view bytes, std::uint64_t fill = 0) {
    for (std::size_t i = std::min(bytes.size(), sizeof fill); i-- > 0;)
        fill = (fill << 8U) | static_cast<unsigned char>(bytes[i]);
    return fill;
}

std::int64_t signedLittle(std::string_view bytes) {
    const bool negative = !bytes.empty() && static_cast<signed char>(bytes.back()) < 0;
    return static_cast<std::int64_t>(unsignedLittle(bytes, negative ? ~std::uint64_t{0} : 0));
}

std::size_t lengthOfTwoLines(std::string_view bytes) {
    const std::size_t first = bytes.find('\n');
    const std::size_t second = first == std::string_view::npos ? first : bytes.find('\n', first + 1);
    return second == std::string_view::npos ? incomplete : second + 1;
}

} // namespace

void PickleMachine::feed(std::string_view bytes) {
    if (m_unfinished.empty()) {
        m_unfinished = bytes.substr(run(bytes));
    } else {
        m_unfinished += bytes;
        m_unfinished.erase(0, run(m_unfinished));
    }
    if (m_unfinished.size() > limits::record)
        fail("a value is too large");
}

PickleItem PickleMachine::result() const {
    if (!m_stopped)
        fail("it is cut short");
    return m_stack[below(1)];
}

std::size_t PickleMachine::run(std::string_view bytes) {
    static constexpr std::array layouts = layoutsOf<Op>();
    std::size_t at = 0;
    while (at < bytes.size() && !m_stopped) {
        const auto opcode = static_cast<Op>(bytes[at]);
        const Layout layout = layouts[static_cast<std::size_t>(opcode)];
        std::size_t start = at + 1;
        std::uint64_t length = layout.width;
        if (layout.isLength) {
            if (length > bytes.size() - start)
                break;
            length = unsignedLittle({bytes.data() + start, layout.width});
            start += layout.width;
        } else if (opcode == Op::Global) {
            length = lengthOfTwoLines(bytes.substr(start));
        }
        if (length > bytes.size() - start)
            break;
        // Nine opcodes in ten of a snapshot are these two.
        if (opcode == Op::BinGet)
            recall(load<std::uint8_t>(bytes.data() + start));
        else if (opcode == Op::LongBinGet)
            recall(load<std::uint32_t>(bytes.data() + start));
        else
            execute(opcode, {bytes.data() + start, length});
        if (m_stack.size() + m_marks.size() + m_memoisedNumbers.size() > limits::pickleValues)
            fail(fmt::format("more than {} values", limits::pickleValues));
        m_at += start + length - at;
        at = start + length;
    }
    return m_stopped ? bytes.size() : at;
}

void PickleMachine::execute(Op opcode, std::string_view argument) {
    using Shape = PickleBuilder::Shape;
    switch (opcode) {
    case Op::None:
        return push(PickleItem::none);
    case Op::NewTrue:
    case Op::NewFalse:
        return pushNumber(opcode == Op::NewTrue ? 1 : 0);
    case Op::BinInt1:
    case Op::BinInt2:
        return pushNumber(static_cast<std::int64_t>(unsignedLittle(argument)));
    case Op::BinInt:
    case Op::Long1:
    case Op::Long4:
        return pushNumber(signedLittle(argument));
    case Op::BinFloat:
        return pushNumber(wholeNumber(std::bit_cast<double>(__builtin_bswap64(unsignedLittle(argument)))).value_or(0));
    case Op::ShortBinUnicode:
    case Op::ShortBinString:
    case Op::ShortBinBytes:
    case Op::BinUnicode:
    case Op::BinString:
    case Op::BinBytes:
    case Op::BinUnicode8:
    case Op::BinBytes8:
    case Op::ByteArray8:
        return push(m_builder.text(argument));

    case Op::EmptyList:
    case Op::EmptyTuple:
    case Op::EmptySet:
        return push(m_builder.empty(Shape::List));
    case Op::EmptyDict:
        return push(m_builder.empty(Shape::Dict));
    case Op::Tuple1:
        return collect(Shape::List, below(1));
    case Op::Tuple2:
        return collect(Shape::List, below(2));
    case Op::Tuple3:
        return collect(Shape::List, below(3));
    case Op::Tuple:
    case Op::List:
    case Op::FrozenSet:
        return collect(Shape::List, popMark());
    case Op::Dict:
        return collect(Shape::Dict, popMark());
    case Op::Append:
        return extend(below(1));
    case Op::SetItem:
        return extend(below(2));
    case Op::Appends:
    case Op::SetItems:
    case Op::AddItems:
        return extend(popMark());

    case Op::Proto:
    case Op::Frame:
        return;
    case Op::Stop:
        m_stopped = true;
        return;
    case Op::Mark:
        return m_marks.push_back(m_stack.size());
    case Op::Pop:
        return m_stack.resize(below(1));
    case Op::PopMark:
        return m_stack.resize(popMark());
    case Op::Dup:
        return m_stack.push_back(m_stack[below(1)]);
    case Op::Memoize:
        return remember(m_memo.size());
    case Op::BinPut:
    case Op::LongBinPut:
        return remember(unsignedLittle(argument));

    case Op::Global:
        return replaceWithOpaque(0);
    case Op::BinPersId:
        return replaceWithOpaque(1);
    case Op::StackGlobal:
    case Op::Reduce:
    case Op::NewObj:
    case Op::Build:
        return replaceWithOpaque(2);
    case Op::NewObjEx:
        return replaceWithOpaque(3);
    default:
        fail(fmt::format("unknown opcode 0x{:02x}", static_cast<unsigned>(opcode)));
    }
}

void PickleMachine::fail(const std::string& reason) const {
    throw Error(fmt::format("unreadable pickle at byte {}: {}", m_at, reason));
}

std::size_t PickleMachine::below(std::size_t count) const {
    if (count > m_stack.size())
        fail("too few values on the stack");
    return m_stack.size() - count;
}

std::size_t PickleMachine::popMark() {
    if (m_marks.empty() || m_marks.back() > m_stack.size())
        fail("a mark is missing");
    const std::size_t mark = m_marks.back();
    m_marks.pop_back();
    return mark;
}

void PickleMachine::replaceWithOpaque(std::size_t operands) {
    m_stack.resize(below(operands));
    push(PickleItem::opaque);
}

void PickleMachine::collect(PickleBuilder::Shape shape, std::size_t from) {
    m_stack.insert(m_stack.begin() + static_cast<std::ptrdiff_t>(from), {.handle = m_builder.empty(shape)});
    extend(from + 1);
}

void PickleMachine::extend(std::size_t from) {
    if (from == 0)
        fail("nothing to add items to");
    PickleItem& container = m_stack[from - 1];
    const PickleHandle previous = from > 1 ? m_stack[from - 2].handle : PickleItem::none;
    if (container.handle >= PickleItem::firstOwn) {
        container.handle = m_builder.extend(container.handle, std::span(m_stack).subspan(from), previous);
        // Python memoises a container while it is still empty.
        if (container.memoSlot != PickleItem::noSlot)
            m_memo[container.memoSlot] = container.handle;
    }
    // PyTorch's own pickler puts a list's millions of items on the stack before it appends any.
    const bool repeats = container.handle == PickleItem::consumed && previous == PickleItem::consumed &&
                         (m_marks.empty() || m_marks.back() + 1 < from);
    m_stack.resize(repeats ? from - 1 : from);
}

void PickleMachine::remember(std::uint64_t slot) {
    if (slot > m_at || slot >= mostMemoSlots)
        fail("a memo index is out of range");
    PickleItem& item = m_stack[below(1)];
    item.memoSlot = static_cast<std::uint32_t>(slot);
    while (m_memo.size() <= slot)
        m_memo.push_back(unsetSlot);
    m_memo[slot] = item.handle;
    if (item.handle == PickleItem::number)
        m_memoisedNumbers[slot] = item.integer;
}

void PickleMachine::recall(std::uint64_t slot) {
    const PickleHandle handle = slot < m_memo.size() ? m_memo[slot] : unsetSlot;
    if (handle == unsetSlot)
        fail("reference to a value that does not exist");
    if (handle == PickleItem::number)
        pushNumber(m_memoisedNumbers[slot]);
    else
        push(handle);
}

} // namespace runsleuth
