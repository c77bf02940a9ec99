/** The RestClient set-up and error mapping. Not public API. */
@NullMarked
package dev.asobi.spring.http.internal;

import org.jspecify.annotations.NullMarked;
