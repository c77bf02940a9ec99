/** Leaderboards, and the tournaments that are played on them. */
@NullMarked
package dev.asobi.spring.http.leaderboards;

import org.jspecify.annotations.NullMarked;
