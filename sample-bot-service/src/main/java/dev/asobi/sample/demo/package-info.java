/** The bots that play the match {@code demo}, under the profile of that name. */
@NullMarked
package dev.asobi.sample.demo;

import org.jspecify.annotations.NullMarked;
