/** Client groups, and the events that clients report to meters and load runs. Not public API. */
@NullMarked
package dev.asobi.spring.support.internal;

import org.jspecify.annotations.NullMarked;
