/** Routines, which let a bot's code wait and walk in a straight line. */
@NullMarked
package dev.asobi.spring.routine;

import org.jspecify.annotations.NullMarked;
