/** Beans and native-image hints for typed HTTP and extension calls. Not public API. */
@NullMarked
package dev.asobi.spring.autoconfigure.internal.extension;

import org.jspecify.annotations.NullMarked;
