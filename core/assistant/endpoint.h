#pragma once

#include <chrono>
#include <string>

namespace runsleuth {

/// Holds the key for a server, which is read for each request and kept nowhere.
inline constexpr const char* keyVariable = "RUNSLEUTH_API_KEY";

/// A model on a CPU takes minutes to read a brief.
inline constexpr std::chrono::seconds usualTimeout{600};

/// Where a question goes: a command or a server. Only the user gives these, and there is no default.
struct Endpoint {
    std::string command; ///< For the shell.
    std::string url;     ///< An OpenAI-compatible server's.
    std::string model;
    std::string proxy;
    std::chrono::seconds timeout = usualTimeout;
};

/// Why nothing can be sent there; empty where it can.
std::string faultOf(const Endpoint& endpoint);
/// The address that is posted to: `http://host/v1` gives `http://host/v1/chat/completions`.
std::string completionsUrlOf(const Endpoint& endpoint);
/// One sentence that tells the user where the question goes, and what goes with it.
std::string destinationOf(const Endpoint& endpoint);
/// The model's name, or else the program's. Never a command's arguments, which may hold a key.
std::string labelOf(const Endpoint& endpoint);
/// From `keyVariable`; empty for none.
std::string keyOfUser();

} // namespace runsleuth
