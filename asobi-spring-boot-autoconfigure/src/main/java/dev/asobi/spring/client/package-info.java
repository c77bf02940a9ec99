/** One player's client, with its facets for worlds, matches, chat and the account. */
@NullMarked
package dev.asobi.spring.client;

import org.jspecify.annotations.NullMarked;
