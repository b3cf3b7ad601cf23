#include "core/platform/supervision/onlooking.h"

#include "core/base/strings.h"
#include "core/platform/supervision/relay.h"

#include <unistd.h>

#include <csignal>

namespace runsleuth::supervision {

namespace {

using Reply = Onlooking::Reply;

/// Making a folder takes milliseconds, unless its disk hangs.
constexpr int millisecondsToPrepare = 2000;
constexpr int millisecondsBetweenPauses = 500;
/// Writing after this many pieces keeps both the backlog and the number of writes small.
constexpr int mostPiecesInABurst = 64;
/// The job dies with its supervisor, and only this signal ends that unasked.
constexpr JobEnd killedWithSupervisor{.exitStatus = 128 + SIGKILL, .signal = SIGKILL};

void reply(const Link& link, Reply::Kind kind, const std::string& text) {
    link.send(bytesOf(kind) + text);
}

std::string packed(const Variables& variables) {
    std::string text;
    for (const auto& [name, value] : variables)
        text += name + "=" + value + '\0';
    return text;
}

/// False at the end of the output.
bool takeBurst(Onlooker& onlooker, const Link& copies) {
    for (int i = 0; i < mostPiecesInABurst && copies.isReadyWithin(i == 0 ? millisecondsBetweenPauses : 0); ++i) {
        const std::optional<std::string> piece = copies.receive();
        if (!piece)
            return false;
        const auto header = plainFrom<PieceHeader>(*piece);
        onlooker.take({.stream = static_cast<int>(header.stream),
                       .time = header.time,
                       .lostBefore = header.lostBefore,
                       .bytes = std::string_view(*piece).substr(sizeof header)});
    }
    return true;
}

void serve(Onlooker& onlooker, const Link& supervisor, const Link& copies) {
    // Out of the job's group, it outlives a kill of that, and the keyboard does not reach the programs that it runs.
    ::setsid();
    sigset_t children;
    ::sigemptyset(&children);
    ::sigaddset(&children, SIGCHLD);
    ::pthread_sigmask(SIG_UNBLOCK, &children, nullptr);

    reply(supervisor, Reply::Kind::Prepared, packed(onlooker.prepare()));
    const std::optional<std::string> started = supervisor.receive();
    if (!started)
        return;
    onlooker.begin(plainFrom<int>(*started));
    while (takeBurst(onlooker, copies))
        onlooker.pause();
    // The job may close its output, and work on.
    while (!supervisor.isReadyWithin(millisecondsBetweenPauses))
        onlooker.pause();
    const std::optional<std::string> ended = supervisor.receive();
    const JobEnd end = ended ? plainFrom<JobEnd>(*ended) : killedWithSupervisor;
    reply(supervisor, Reply::Kind::Saved, onlooker.save(end));
    if (ended)
        reply(supervisor, Reply::Kind::Concluded, onlooker.conclude(end));
}

} // namespace

Onlooking::Onlooking(Onlooker& onlooker, Link copies) {
    std::pair<Link, Link> ends = Link::pair();
    m_process = forkHelper({ends.second.socket.number(), copies.socket.number()},
                           [&] { serve(onlooker, ends.second, copies); });
    m_link = std::move(ends.first);
}

Variables Onlooking::variables() const {
    const std::optional<Reply> prepared = m_link.isReadyWithin(millisecondsToPrepare) ? nextReply() : std::nullopt;
    const std::string text = prepared ? prepared->text : "";
    Variables variables;
    for (const std::string_view entry : split(text, '\0'))
        if (const std::size_t equals = entry.find('='); equals != std::string_view::npos)
            variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    return variables;
}

void Onlooking::tellStarted(int process) const {
    m_link.send(bytesOf(process));
}

void Onlooking::tellEnded(const JobEnd& end) const {
    m_link.send(bytesOf(end));
}

std::optional<Reply> Onlooking::nextReply() const {
    const std::optional<std::string> message = m_link.receive();
    if (!message)
        return std::nullopt;
    return Reply{.kind = plainFrom<Reply::Kind>(*message), .text = message->substr(sizeof(Reply::Kind))};
}

void Onlooking::kill() const {
    ::kill(m_process, SIGKILL);
}

} // namespace runsleuth::supervision
