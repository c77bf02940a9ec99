/** Typed calls to a server's extensions, through interfaces that the application declares. */
@NullMarked
package dev.asobi.spring.extension;

import org.jspecify.annotations.NullMarked;
