/** Zone tables, input stamps and their replay. No I/O, and not public API. */
@NullMarked
package dev.asobi.spring.world.internal;

import org.jspecify.annotations.NullMarked;
