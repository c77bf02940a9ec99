/** The client's workings: dispatch, and getting back to where it was. A client's state is guarded by its {@code ClientSession}'s monitor. Not public API. */
@NullMarked
package dev.asobi.spring.client.internal;

import org.jspecify.annotations.NullMarked;
