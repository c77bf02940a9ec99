/** Plays a recorded tape to a bot, and compares what the bot sends with the tape. */
@NullMarked
package dev.asobi.spring.test.internal.replay;

import org.jspecify.annotations.NullMarked;
