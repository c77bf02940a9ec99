/** A runnable service built on the starter. */
@NullMarked
package dev.asobi.sample;

import org.jspecify.annotations.NullMarked;
