/** Builds each server's parts, makes beans of them, and starts and stops them. Not public API. */
@NullMarked
package dev.asobi.spring.autoconfigure.internal.server;

import org.jspecify.annotations.NullMarked;
