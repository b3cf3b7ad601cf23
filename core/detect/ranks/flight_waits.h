#pragma once

#include "core/detect/ranks/flight_groups.h"
#include "core/detect/ranks/hang.h"

namespace runsleuth {

/// Follows the waits in flight-recorder dumps to the ranks that are behind, and wait for nobody themselves.
Hang waitsInFlightRecords(const FlightGroups& job);

} // namespace runsleuth
