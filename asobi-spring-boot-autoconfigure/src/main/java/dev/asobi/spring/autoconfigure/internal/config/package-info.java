/** Checks the properties, and turns them into settings. Not public API. */
@NullMarked
package dev.asobi.spring.autoconfigure.internal.config;

import org.jspecify.annotations.NullMarked;
