/** What the wiring needs of Spring Security. Not public API. */
@NullMarked
package dev.asobi.spring.security.internal;

import org.jspecify.annotations.NullMarked;
