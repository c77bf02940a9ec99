/**
 * Where a player is and how it gets back, as state machines: events go in with the time, and effects come out. Nothing
 * here has a lock, a future, a clock or a socket. Times are nanoseconds since the client was made. Not public API.
 */
@NullMarked
package dev.asobi.spring.client.internal.placement;

import org.jspecify.annotations.NullMarked;
