#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>

namespace runsleuth {

/// Holds what lexed lines point to, until their block has been reduced. Nothing in it is freed on its own.
class Arena {
public:
    template <typename Item>
    std::span<Item> make(std::size_t count) {
        Item* const items = room<Item>(count);
        std::uninitialized_default_construct_n(items, count);
        return {items, count};
    }
    template <typename Item>
    Item* keep(const Item& item) {
        return std::construct_at(room<Item>(1), item);
    }
    std::string_view keepText(std::string_view text) {
        char* const kept = room<char>(text.size());
        return {kept, text.copy(kept, text.size())};
    }

    void clear() { m_memory.release(); }

private:
    template <typename Item>
    Item* room(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<Item>, "use views and spans, and keep what they point to");
        return std::pmr::polymorphic_allocator<Item>(&m_memory).allocate(count);
    }

    /// What a block of metric lines needs, so that most blocks allocate once.
    static constexpr std::size_t firstAllocation = std::size_t{96} << 10U;

    std::pmr::monotonic_buffer_resource m_memory{firstAllocation};
};

} // namespace runsleuth
