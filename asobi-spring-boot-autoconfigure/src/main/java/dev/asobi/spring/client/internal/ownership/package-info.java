/** Decides which of an application's processes acts for a player, with no I/O. */
@NullMarked
package dev.asobi.spring.client.internal.ownership;

import org.jspecify.annotations.NullMarked;
