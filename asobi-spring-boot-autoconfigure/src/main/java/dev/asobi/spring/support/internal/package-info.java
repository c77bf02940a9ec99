/** Pacing, lanes, and the observer through which everything reports to the meters. Not public API. */
@NullMarked
package dev.asobi.spring.support.internal;

import org.jspecify.annotations.NullMarked;
