/** The bots that play in the world {@code meadow}. */
@NullMarked
package dev.asobi.sample.meadow;

import org.jspecify.annotations.NullMarked;
