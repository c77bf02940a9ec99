/** Worlds, their zones, and the {@code world.*} frames. */
@NullMarked
package dev.asobi.spring.test.internal.world;

import org.jspecify.annotations.NullMarked;
