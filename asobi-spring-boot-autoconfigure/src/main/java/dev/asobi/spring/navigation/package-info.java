/** Maps of where bots can walk, and paths across them. */
@NullMarked
package dev.asobi.spring.navigation;

import org.jspecify.annotations.NullMarked;
