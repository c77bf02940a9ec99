/** One socket's life: handshake, heartbeat, outbox, replies and reconnect. Everything here is guarded by its client's lock. Not public API. */
@NullMarked
package dev.asobi.spring.connection.internal;

import org.jspecify.annotations.NullMarked;
