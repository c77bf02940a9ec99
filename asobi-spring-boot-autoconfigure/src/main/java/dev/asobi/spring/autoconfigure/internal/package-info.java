/** What generated code must reach from an application's own packages. Not public API. */
@NullMarked
package dev.asobi.spring.autoconfigure.internal;

import org.jspecify.annotations.NullMarked;
