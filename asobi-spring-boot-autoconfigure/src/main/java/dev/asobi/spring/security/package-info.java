/** Spring Security's part: players' tokens as a way in, and its principal as the operator. */
@NullMarked
package dev.asobi.spring.security;

import org.jspecify.annotations.NullMarked;
