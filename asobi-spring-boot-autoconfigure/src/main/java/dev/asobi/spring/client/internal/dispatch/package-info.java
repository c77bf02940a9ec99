/** Takes a client's events to its listeners, waiters and schedules. Not public API. */
@NullMarked
package dev.asobi.spring.client.internal.dispatch;

import org.jspecify.annotations.NullMarked;
