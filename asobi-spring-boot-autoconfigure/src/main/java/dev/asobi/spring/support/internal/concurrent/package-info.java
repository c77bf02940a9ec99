/** Threads, timers, and the lanes on which a client's code runs. Not public API. */
@NullMarked
package dev.asobi.spring.support.internal.concurrent;

import org.jspecify.annotations.NullMarked;
