/** Safe and sparing text for logs and error messages. Not public API. */
@NullMarked
package dev.asobi.spring.support.internal.logging;

import org.jspecify.annotations.NullMarked;
