#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace runsleuth {

/// A builder's name for a value. The machine knows the meaning of the first few, and the rest are the builder's own.
using PickleHandle = std::uint32_t;

struct PickleItem {
    static constexpr PickleHandle none = 0;
    static constexpr PickleHandle number = 1;
    static constexpr PickleHandle opaque = 2; ///< A class, a function, or whatever they would build.
    /// What the builder has taken in and needs no more. Several in a row are kept as one.
    static constexpr PickleHandle consumed = 3;
    static constexpr PickleHandle firstOwn = 4;
    static constexpr std::uint32_t noSlot = ~std::uint32_t{0};

    PickleHandle handle = none;
    std::uint32_t memoSlot = noSlot;
    std::int64_t integer = 0;
};

/// Decides what is kept of a pickle's values, so that a large file need not be held in memory.
class PickleBuilder {
public:
    enum class Shape : std::uint8_t { List, Dict };

    virtual ~PickleBuilder() = default;
    /// The bytes last as long as the piece that was fed, unless they were cut across two.
    virtual PickleHandle text(std::string_view bytes) = 0;
    virtual PickleHandle empty(Shape shape) = 0;
    /// Gives what the container is with these items added: for a dict, keys and values in turn. `previous` is the
    /// item before the container in its own list, or that list itself.
    virtual PickleHandle extend(PickleHandle container, std::span<const PickleItem> items, PickleHandle previous) = 0;
};

/// Runs the opcodes of protocols 2 to 5 as their bytes arrive. Nothing is looked up or called.
class PickleMachine {
public:
    explicit PickleMachine(PickleBuilder& builder) : m_builder(builder) {}

    /// The pieces may be cut anywhere. Throws Error with the position of any damage.
    void feed(std::string_view bytes);
    [[nodiscard]] bool hasStopped() const { return m_stopped; }
    /// Throws Error where the pickle is cut short.
    [[nodiscard]] PickleItem result() const;

private:
    enum class Op : std::uint8_t;

    /// Gives how many bytes it used, which leaves out an opcode whose argument is not all there.
    std::size_t run(std::string_view bytes);
    void execute(Op opcode, std::string_view argument);
    [[noreturn]] void fail(const std::string& reason) const;

    [[nodiscard]] std::size_t below(std::size_t count) const;
    std::size_t popMark();
    void push(PickleHandle handle) { m_stack.push_back({.handle = handle}); }
    void pushNumber(std::int64_t number) { m_stack.push_back({.handle = PickleItem::number, .integer = number}); }
    void replaceWithOpaque(std::size_t operands);
    void collect(PickleBuilder::Shape shape, std::size_t from);
    void extend(std::size_t from);
    void remember(std::uint64_t slot);
    void recall(std::uint64_t slot);

    PickleBuilder& m_builder;
    std::string m_unfinished;
    std::uint64_t m_at = 0;
    bool m_stopped = false;
    std::vector<PickleItem> m_stack;
    std::vector<std::size_t> m_marks;
    /// Python memoises every container and string, so this is the one part that grows with the file.
    std::deque<PickleHandle> m_memo;
    std::unordered_map<std::uint64_t, std::int64_t> m_memoisedNumbers;
};

} // namespace runsleuth
