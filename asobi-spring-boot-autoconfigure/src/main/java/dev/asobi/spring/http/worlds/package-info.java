/** Running worlds. */
@NullMarked
package dev.asobi.spring.http.worlds;

import org.jspecify.annotations.NullMarked;
