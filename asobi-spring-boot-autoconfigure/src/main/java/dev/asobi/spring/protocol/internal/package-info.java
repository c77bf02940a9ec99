/** The JSON and binary codecs. Not public API. */
@NullMarked
package dev.asobi.spring.protocol.internal;

import org.jspecify.annotations.NullMarked;
