/** What Kotlin declares of a method, read only where Kotlin is present. Not public API. */
@NullMarked
package dev.asobi.spring.support.internal.kotlin;

import org.jspecify.annotations.NullMarked;
