/** The profile {@code merchant}: an NPC that haggles through a language model. */
@NullMarked
package dev.asobi.sample.merchant;

import org.jspecify.annotations.NullMarked;
