/**
 * Servers to test against: {@link dev.asobi.spring.test.EmbeddedAsobiServer}, an in-process stand-in that needs no
 * Docker, and {@code AsobiContainer}, which runs the real one.
 */
@NullMarked
package dev.asobi.spring.test;

import org.jspecify.annotations.NullMarked;
