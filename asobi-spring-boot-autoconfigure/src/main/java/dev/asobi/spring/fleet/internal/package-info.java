/** Who is in a fleet, and who has each of its bots. Not public API. */
@NullMarked
package dev.asobi.spring.fleet.internal;

import org.jspecify.annotations.NullMarked;
