/** Pacing, lanes and the observer that everything reports to. Not public API. */
@NullMarked
package dev.asobi.spring.support;

import org.jspecify.annotations.NullMarked;
