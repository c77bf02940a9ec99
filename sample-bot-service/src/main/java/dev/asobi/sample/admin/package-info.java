/** An admin backend for the extension {@code quests}. Its routes have no authentication. */
@NullMarked
package dev.asobi.sample.admin;

import org.jspecify.annotations.NullMarked;
