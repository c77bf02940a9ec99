/** Matches, the matchmaker's tickets, and the votes held in matches. */
@NullMarked
package dev.asobi.spring.http.matches;

import org.jspecify.annotations.NullMarked;
