#pragma once

#include "core/platform/supervision.h"
#include "core/platform/supervision/link.h"

namespace runsleuth::supervision {

/// The process that the onlooker runs in.
class Onlooking {
public:
    /// What `prepare`, `save` and `conclude` gave, which come in that order.
    struct Reply {
        enum class Kind : std::uint8_t { Prepared, Saved, Concluded };

        Kind kind = Kind::Prepared;
        std::string text;
    };

    /// `copies` brings it the job's output.
    Onlooking(Onlooker& onlooker, Link copies);

    /// Empty where they do not come in a moment.
    [[nodiscard]] Variables variables() const;
    void tellStarted(int process) const;
    void tellEnded(const JobEnd& end) const;
    /// Is ready when `nextReply` would not wait.
    [[nodiscard]] const Link& link() const { return m_link; }
    /// Nothing where it has crashed.
    [[nodiscard]] std::optional<Reply> nextReply() const;
    void kill() const;

private:
    Link m_link;
    int m_process = 0;
};

} // namespace runsleuth::supervision
