/** How arguments and replies of the HTTP routes are spelt on the wire. Not public API. */
@NullMarked
package dev.asobi.spring.http.internal.wire;

import org.jspecify.annotations.NullMarked;
