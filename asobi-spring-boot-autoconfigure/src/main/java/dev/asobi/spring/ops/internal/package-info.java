/** The operator plane's implementation. Not public API. */
@NullMarked
package dev.asobi.spring.ops.internal;

import org.jspecify.annotations.NullMarked;
