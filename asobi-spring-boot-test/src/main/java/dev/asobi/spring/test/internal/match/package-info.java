/** Matches, their votes and bots, and the matchmaker. */
@NullMarked
package dev.asobi.spring.test.internal.match;

import org.jspecify.annotations.NullMarked;
