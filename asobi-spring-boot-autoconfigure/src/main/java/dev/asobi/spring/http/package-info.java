/** The HTTP routes that a player may call, with a sub-package for each area. */
@NullMarked
package dev.asobi.spring.http;

import org.jspecify.annotations.NullMarked;
