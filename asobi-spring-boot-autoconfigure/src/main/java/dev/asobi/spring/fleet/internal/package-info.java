/** The fleets' workings. Not public API. */
@NullMarked
package dev.asobi.spring.fleet.internal;

import org.jspecify.annotations.NullMarked;
