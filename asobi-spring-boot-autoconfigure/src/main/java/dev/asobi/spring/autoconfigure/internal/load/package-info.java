/** Starts a load run from its properties. Not public API. */
@NullMarked
package dev.asobi.spring.autoconfigure.internal.load;

import org.jspecify.annotations.NullMarked;
