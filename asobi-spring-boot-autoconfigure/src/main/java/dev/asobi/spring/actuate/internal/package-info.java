/** Health, meters and the endpoint. Their names are public API; these classes are not. */
@NullMarked
package dev.asobi.spring.actuate.internal;

import org.jspecify.annotations.NullMarked;
