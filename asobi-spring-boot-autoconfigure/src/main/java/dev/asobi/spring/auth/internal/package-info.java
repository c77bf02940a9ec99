/** Getting tokens, keeping them fresh and changing an account. Not public API. */
@NullMarked
package dev.asobi.spring.auth.internal;

import org.jspecify.annotations.NullMarked;
