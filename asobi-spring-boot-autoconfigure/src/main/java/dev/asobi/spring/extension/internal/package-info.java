/** How an interface's methods become extension calls. Not public API. */
@NullMarked
package dev.asobi.spring.extension.internal;

import org.jspecify.annotations.NullMarked;
