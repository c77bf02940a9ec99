/** Reads and writes frames and the game's JSON. New frame types go in {@code FrameTypes}. Not public API. */
@NullMarked
package dev.asobi.spring.protocol.internal;

import org.jspecify.annotations.NullMarked;
