/** Spring WebSocket's client interface, on Netty. Not public API. */
@NullMarked
package dev.asobi.spring.transport.internal;

import org.jspecify.annotations.NullMarked;
