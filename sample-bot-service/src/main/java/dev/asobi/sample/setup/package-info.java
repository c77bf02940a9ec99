/** What lets the sample start with no configuration. A service of your own needs none of it. */
@NullMarked
package dev.asobi.sample.setup;

import org.jspecify.annotations.NullMarked;
