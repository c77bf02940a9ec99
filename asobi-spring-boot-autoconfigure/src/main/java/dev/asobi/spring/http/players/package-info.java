/** Player profiles. */
@NullMarked
package dev.asobi.spring.http.players;

import org.jspecify.annotations.NullMarked;
