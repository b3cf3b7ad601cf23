#pragma once

#include "core/model/watch_event.h"

#include <QDBusConnection>

namespace runsleuth {

/// Asks the desktop's notification service on that bus to show the event. It waits for no answer, and needs none.
void notifyDesktop(const WatchEvent& event, const QDBusConnection& bus);

} // namespace runsleuth
