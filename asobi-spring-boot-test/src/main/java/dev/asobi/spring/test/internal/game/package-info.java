/**
 * A game as Asobi reads it: its folder and modes, the calls into its scripts and out of them, and the rules of phases,
 * votes and respawns. It also has the rules that worlds and matches share, such as those of joining.
 */
@NullMarked
package dev.asobi.spring.test.internal.game;

import org.jspecify.annotations.NullMarked;
