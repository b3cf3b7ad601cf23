#pragma once

#include "core/platform/descriptor.h"

#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <vector>

/// What the supervisor's processes are made and joined with.
namespace runsleuth::supervision {

/// One end of a connection that carries whole messages, none of them empty.
class Link {
public:
    static constexpr std::size_t longestMessage = std::size_t{128} << 10U;

    /// Throws Error.
    static std::pair<Link, Link> pair();

    /// False where the other end is gone.
    bool send(std::string_view message) const; // NOLINT(*-nodiscard)
    /// Waits for a message. Nothing where the other end is gone.
    [[nodiscard]] std::optional<std::string> receive() const;
    /// Whether `receive` would not wait. A negative time has no limit.
    [[nodiscard]] bool isReadyWithin(int milliseconds) const;

    Descriptor socket;
};

/// Both ends are the same program, so a plain value travels as its bytes.
template <typename Plain>
std::string bytesOf(const Plain& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}
template <typename Plain>
Plain plainFrom(std::string_view bytes) {
    Plain value{};
    std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
    return value;
}

/// Runs the work in a copy of this process that has only those descriptors, and gives its id. Throws Error.
int forkHelper(const std::vector<int>& kept, const std::function<void()>& work);

} // namespace runsleuth::supervision
