#pragma once

#include "core/platform/supervision/channel.h"
#include "core/platform/supervision/link.h"

#include <cstdint>

namespace runsleuth::supervision {

/// Heads each piece of output on its way to the onlooker.
struct PieceHeader {
    std::int64_t stream = 0;
    std::int64_t time = 0;
    std::int64_t lostBefore = 0;
};

/// The process that passes the job's output on, and sends a copy that never holds it up. It stays for as long as
/// anything that the job left behind may write.
///
/// It is also a witness of signals. It stands beside the job and takes none, so one that reached it was sent to the
/// whole group or job step, and needs no passing on.
class Relay {
public:
    /// Takes the relay's ends of the channels. All signals must be blocked.
    Relay(std::vector<Channel>& channels, Link copies, const std::vector<std::string>& command);

    /// Whether it has had that signal from that sender since it was last asked. Nothing where it is gone.
    [[nodiscard]] std::optional<bool> witnessed(int signal, int sender) const;
    /// Tells it that the job has ended. The link is ready once all that the job wrote has been passed on.
    [[nodiscard]] const Link& drain() const;

private:
    Link m_control;
    int m_process = 0;
};

} // namespace runsleuth::supervision
