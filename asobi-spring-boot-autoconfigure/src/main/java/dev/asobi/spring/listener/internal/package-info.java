/** Finds the annotated methods and binds them to clients. Not public API. */
@NullMarked
package dev.asobi.spring.listener.internal;

import org.jspecify.annotations.NullMarked;
