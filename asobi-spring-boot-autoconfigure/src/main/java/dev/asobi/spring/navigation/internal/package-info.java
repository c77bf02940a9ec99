/** Walls, the search for paths and the Tiled reader. Not public API. */
@NullMarked
package dev.asobi.spring.navigation.internal;

import org.jspecify.annotations.NullMarked;
