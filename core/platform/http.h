#pragma once

#include "core/base/errors.h"

#include <chrono>
#include <vector>

namespace runsleuth {

struct HttpRequest {
    std::string url;
    std::vector<std::string> headers; ///< As `Name: value`.
    std::string body;
    std::string proxy; ///< Empty for none, whatever the environment names.
    std::size_t longestAnswer = 0;
};

struct HttpResponse {
    long status = 0;
    std::string body;
    std::string redirect; ///< Where the server pointed to. It is never followed.
    std::chrono::seconds retryAfter{};
};

/// Posts to that address and no other. Throws Error where no whole response arrives, and Cancelled within a second.
HttpResponse post(const HttpRequest& request, const Task& task);

} // namespace runsleuth
