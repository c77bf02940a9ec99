/** What the home page draws. */
@NullMarked
package dev.asobi.sample.page;

import org.jspecify.annotations.NullMarked;
