/** Runs a fleet and its two references against a frame source, each in its own process, and reports what they cost. */
@NullMarked
package dev.asobi.spring.benchmarks;

import org.jspecify.annotations.NullMarked;
