/** Support for Spring Security: it accepts players' access tokens, and names the principal in operator calls. */
@NullMarked
package dev.asobi.spring.security;

import org.jspecify.annotations.NullMarked;
