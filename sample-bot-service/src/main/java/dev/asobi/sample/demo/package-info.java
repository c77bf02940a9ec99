/** The bots that play the matches {@code demo} and {@code party}, under the profile {@code demo}. */
@NullMarked
package dev.asobi.sample.demo;

import org.jspecify.annotations.NullMarked;
