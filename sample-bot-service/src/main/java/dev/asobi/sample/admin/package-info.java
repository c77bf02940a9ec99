/** An admin backend for the extension {@code quests}. Its routes take a player's bearer token. */
@NullMarked
package dev.asobi.sample.admin;

import org.jspecify.annotations.NullMarked;
