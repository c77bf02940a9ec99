/** Starts, suspends and cancels routines, and walks their bots. Not public API. */
@NullMarked
package dev.asobi.spring.routine.internal;

import org.jspecify.annotations.NullMarked;
