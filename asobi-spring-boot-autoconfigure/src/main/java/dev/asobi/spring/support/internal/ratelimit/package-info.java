/** Keeping within the server's rate limits, and backing off. Not public API. */
@NullMarked
package dev.asobi.spring.support.internal.ratelimit;

import org.jspecify.annotations.NullMarked;
