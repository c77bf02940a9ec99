/** A process that speaks just enough of Asobi's protocol to admit bots, and sends them ticks at a chosen rate. */
@NullMarked
package dev.asobi.spring.benchmarks.source;

import org.jspecify.annotations.NullMarked;
