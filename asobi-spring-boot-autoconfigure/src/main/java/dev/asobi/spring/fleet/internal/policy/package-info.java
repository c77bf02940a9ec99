/** Backfill and populate, which send a fleet's idle bots to where the people are. Not public API. */
@NullMarked
package dev.asobi.spring.fleet.internal.policy;

import org.jspecify.annotations.NullMarked;
