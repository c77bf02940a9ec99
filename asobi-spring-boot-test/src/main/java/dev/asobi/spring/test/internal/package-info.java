/**
 * The stand-in server behind {@code EmbeddedAsobiServer}. Not for use by applications. This package builds it from the parts in
 * the packages below, and dispatches frames to them. One thread does the I/O and owns
 * all state, so nothing here takes a lock unless it says so.
 */
@NullMarked
package dev.asobi.spring.test.internal;

import org.jspecify.annotations.NullMarked;
